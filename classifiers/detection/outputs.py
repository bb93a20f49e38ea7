"""The columns that both networks put out for every word.

The lists are not read from the lexicon, because the shipped weights rest on their order.
"""

STAGES = ("none", "Attraction", "Building", "Continuation", "Deterioration", "Ending")
"""`none`: the text is not about a relationship."""
SOURCES = (
    "JOURNEY WAR GAME BURDEN BOND FIRE TEMPERATURE LIGHT BUILDING CONTAINER PLANT ANIMAL FOOD "
    "HEALTH COMMERCE WORK SCHOOL MATHEMATICS DRAMA WRITING CRIME WEATHER WATER MACHINE FORCE "
    "HUNTING MAGIC RELIGION POLITICS OBJECT SPACE BODY "
).split()
TARGETS = (
    "WORK POLITICS RELATIONSHIP LOVE FAMILY FRIENDSHIP PURSUIT FREE_LOVE DATING SEX "
    "COHABITATION MARRIAGE CHILDCARE BREAKUP BETRAYAL JEALOUSY RELATIONSHIP_ISSUE "
    "FACING_CHOICES MAKING_MISTAKES SINGLEHOOD PARTNER COMMITMENT RECONCILIATION ATTRACTIVENESS "
    "MARRIAGE_BREAKDOWN EMOTION ANGER SADNESS HAPPINESS FEAR MONEY ECONOMY LIFE TIME IDEAS "
    "ARGUMENT COMMUNICATION ILLNESS MIND CHARACTER MORALITY SOCIETY DIFFICULTY SUCCESS CONTROL "
    "DECEPTION TRUST CHANGE "
).split()
ROLES = ("outside", "tenor", "tenor+", "vehicle", "vehicle+", "action", "action+")
"""Of a Chinese character or an English word.

`+` continues a span; `action` is a vehicle that is a verb.
"""

METAPHOR = 0
STAGE = slice(1, 1 + len(STAGES))
SOURCE = slice(STAGE.stop, STAGE.stop + len(SOURCES))
TARGET = slice(SOURCE.stop, SOURCE.stop + len(TARGETS))
ROLE = slice(TARGET.stop, TARGET.stop + len(ROLES))
WIDTH = ROLE.stop

import pytest

from kgbuilder.practice.course import Course


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_question_has_one_right_choice(language):
    course = Course(language, 0)
    for question in (course.draw() for _ in range(200)):
        entry = question.entry
        assert len(set(question.choices)) == len(question.choices) > 1
        assert question.choices[question.answer] in (
            entry.word,
            entry.sense.form,
            entry.before + entry.word + entry.after,
        )


def test_a_round_turns_to_what_is_missed_and_ends_when_the_level_is_steady():
    course = Course("en", 1)
    weak = course.question.entry.source
    while not course.finished:
        question = course.question
        course.answer(question.answer - (question.entry.source == weak))
    assert course.weights[weak] == max(course.weights.values()) > 0.4
    assert sum(course.weights.values()) == pytest.approx(1) and 10 <= len(course.answers) < 30

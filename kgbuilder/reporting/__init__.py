"""`report`: the tables, figures and page that answer the research questions."""

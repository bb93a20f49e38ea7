"""What is predicted, from tokenised sentences. Opens no project."""

"""What is shown: Streamlit pages over a Project."""

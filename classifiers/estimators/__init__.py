"""The scikit-learn estimators that scikit-learn itself lacks."""

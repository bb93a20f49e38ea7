"""The build: sheets and corpus in, one transaction out."""

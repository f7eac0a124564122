SECRET_KEY = "for checks only"

from apps.bidding import mail, quality, refreshing  # noqa: F401

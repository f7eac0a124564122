from apps.bidding.mail import send
from apps.bidding.quality import fit
from apps.bidding.refreshing import refresh

__all__ = ["fit", "refresh", "send"]

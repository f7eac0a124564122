from apps.bidding import bid_api, sifting_api

urlpatterns = [*bid_api.urlpatterns, *sifting_api.urlpatterns]

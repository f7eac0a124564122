from chairside import Bid
from chairside.demo import generate_conference


def test_the_demo_is_seeded_fictional_and_bids_follow_topics():
    demo = generate_conference()
    assert demo.shape == (537, 199)
    assert demo.papers == generate_conference().papers != generate_conference(1).papers
    assert all(reviewer.id.endswith(".example") for reviewer in demo.reviewers)
    assert len(demo.authorships()) > 50

    def share_on_topic(level):
        pairs = demo.bids.where(demo.bids.values == level)
        return sum(bool(set(demo.papers[p].topics) & set(demo.reviewers[r].topics)) for p, r in pairs) / len(
            pairs
        )

    assert share_on_topic(Bid.EAGER) > 0.9
    assert share_on_topic(Bid.UNWILLING) < 0.1

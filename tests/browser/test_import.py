from playwright.sync_api import expect

FORM = "Your mail;Paper no.;How keen?\neve@example.org;20;Love it\nfin@example.org;13;Rather not\n"


def test_cmt_files_and_a_table_that_needs_mapping(demo_server, open_page, exports, files):
    page = open_page(demo_server.link)
    page.goto(demo_server.address)
    page.get_by_label("Name of the conference").fill("Socks 2027")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Upload files").click()
    chosen = [exports / "cmt" / name for name in ("Papers.xls", "Reviewers.txt", "ReviewerConflicts.txt")]
    page.get_by_label("Files").set_input_files([*chosen, files(form=FORM) / "form.csv"])
    page.get_by_role("button", name="Preview").click()

    expect(page.get_by_role("row", name="Papers.xls").last).to_contain_text("CMT papers")
    page.get_by_role("row", name="not understood").get_by_role("link", name="Map columns").click()
    page.get_by_label("The table holds").select_option("bids")
    page.get_by_label("Bid", exact=True).select_option(label="How keen?")
    page.get_by_label("“Love it” means").select_option("eager")
    page.get_by_label("“Rather not” means").select_option("unwilling")
    page.get_by_role("button", name="Use this mapping").click()

    expect(page.locator("#changes")).to_contain_text("Add 2 bids")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("3 papers, 3 reviewers and 2 bids.", exact=True)).to_be_visible()

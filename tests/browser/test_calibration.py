import re

from playwright.sync_api import expect


def test_the_demo_plots_its_calibration_and_the_worker_fits_another(demo_server, open_page):
    page = open_page(demo_server.link)
    page.get_by_role("link", name="Imaginary Data").first.click()
    page.get_by_role("link", name="See where to look").click()
    page.get_by_label("Papers to accept").fill("100")
    page.get_by_role("button", name="Move the line").click()
    expect(page.get_by_role("columnheader", name="Chance of top 100")).to_be_visible()
    page.wait_for_load_state()

    plot = page.locator("[data-plot=near]")
    first = "canvas => Chart.getChart(canvas).getDatasetMeta(0).data[0].getProps(['x', 'y'])"
    plot.click(position=plot.evaluate(first))
    expect(page.get_by_text(re.compile(r"rank 41, against"))).to_be_visible()

    page.get_by_role("link", name="Change score or scale").click()
    page.get_by_text("Advanced").click()
    page.get_by_label("their own threshold").check()
    page.get_by_role("button", name="Calibrate").click()
    expect(page.get_by_text("thresholds model")).to_be_visible()
    page.get_by_role("link", name="By reviewer").click()
    expect(page.get_by_text("What confidence is worth")).to_be_visible()

"""The pages of stored runs, in Chromium."""

from playwright.sync_api import expect

from tests.support.sample_records import make_batch, make_run
from tests.support.viewer_battles import NOTE_MIND, SWORDSMAN, duel, run_tournament
from vbattle_gui.server import Viewer
from vbattle_recorder.store import Store
from vbattle_schemas.records.results import BattleFilter


def test_a_run_in_postgresql_is_listed_filtered_and_replayed(page, postgres_url, tmp_path):
    result = run_tournament(duel(battles=60, replays="all"), tmp_path, postgres_url)
    with Store(postgres_url) as store, Viewer(store, port=0) as viewer:
        page.goto(viewer.link())
        page.get_by_role("link", name=result["run"]).click()
        for row in result["standings"]:
            shown = page.get_by_label("Standings").get_by_role("row", name=row["faction"])
            expect(shown.get_by_role("cell").nth(4)).to_have_text(str(row["wins"]))
        expect(page.get_by_label("Learning curves").locator("polyline")).to_have_count(2)

        first = page.get_by_label("Battles", exact=True).get_by_role("link").first
        page.get_by_role("button", name="Next").click()
        expect(first).to_have_text("Watch 0:20")
        page.get_by_label("Won by").select_option(label="Won by red")
        page.get_by_label("Latest first").check()
        last_won = store.battles(result["run"], BattleFilter(winner="red"))[-1]
        expect(first).to_have_text(f"Watch 0:{last_won.number}")

        first.click()
        page.wait_for_selector("canvas[data-time]")
        page.keyboard.press("End")
        expect(page.locator(".result")).to_have_text("red wins by elimination")
        expect(page.locator(".clock b")).to_have_text(str(last_won.ticks))


def test_a_fault_is_text_and_leads_to_its_moment(page, tmp_path):
    markup = "<img src=x onerror=document.title=1>"
    faulty = {"warriors": [SWORDSMAN], "mind": {"use": NOTE_MIND, "says": markup, "fails": True}}
    tournament = duel(name=markup, factions={markup: faulty, "blue": {"warriors": [SWORDSMAN]}})
    run = run_tournament(tournament, tmp_path)["run"]
    with Store(tmp_path / "results.db") as store, Viewer(store, port=0) as viewer:
        page.goto(viewer.link(run))
        expect(page.locator("h1")).to_have_text(markup)
        expect(page.locator(".message")).to_contain_text(markup)
        assert page.locator("img").count() == 0
        page.get_by_role("link", name="Battle 0:0, tick 0").click()
        page.locator(".log .refuse").click()
        expect(page.get_by_label("Inspector")).to_contain_text("the mind raised an error")

        page.goto(f"{viewer.link(run)}/battles/0/7")
        expect(page.get_by_role("alert")).to_contain_text("has no battle 0:7")


def test_a_page_follows_its_run_through_a_lost_connection(page, tmp_path):
    run = make_run(battles=30)
    progress = page.locator(".progress")
    with Store(tmp_path / "results.db") as store:
        store.start(run)
        with Viewer(store, port=0) as viewer:
            page.goto(viewer.link(run.key))
            expect(progress).to_contain_text("0 of 30 battles")
            store.write(make_batch(first=0))
            expect(progress).to_contain_text("10 of 30 battles")
        expect(page.get_by_role("alert")).to_contain_text("connection to the viewer is lost")

        store.write(make_batch(first=10))
        with Viewer(store, port=viewer.port):
            expect(progress).to_contain_text("20 of 30 battles")
            expect(page.get_by_role("alert")).to_have_count(0)


def test_matches_and_the_scores_of_rounds_are_shown(page, tmp_path):
    result = run_tournament(duel(battles=6, rounds=3), tmp_path)
    with Store(tmp_path / "results.db") as store, Viewer(store, port=0) as viewer:
        page.goto(viewer.link(result["run"]))
        for row in result["standings"]:
            shown = page.get_by_label("Matches").get_by_role("row", name=row["faction"])
            figures = [row[f"matches_{fate}"] for fate in ("won", "lost", "drawn")]
            figures += [row["damage"], f"{row['score']:.1f}"]
            expect(shown.get_by_role("cell")).to_have_text([str(figure) for figure in figures])
        red, blue = store.battles(result["run"])[4].scores
        fifth = page.get_by_role("row", name="Watch 0:4")
        expect(fifth).to_contain_text("2 of 3")
        expect(fifth).to_contain_text(f"{red:.1f} : {blue:.1f}")

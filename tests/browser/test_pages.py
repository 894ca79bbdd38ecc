"""The lab and the reports in a real browser. One file, so that they share it. Python gives the expected numbers."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import inertia
from inertia import Mesh, PointMasses, compare, plot, shapes, stability
from inertia.plot.laboratory import presets
from tests.browser.pages import A4, MARKUP, NO_WEBGL, PHONE, cut_off, differ, drag, picture
from tests.solids import TURN, centred_box, inside_out

pytestmark = pytest.mark.xdist_group("browser")

GIVEN = inertia.t_handle(tilted=True).translated([0.3, -0.2, 0.1])
BODIES = {"given": GIVEN} | {key: body for key, (_, body) in presets().items()}


@pytest.fixture(scope="module")
def lab_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("lab") / "lab.html"
    plot.lab(GIVEN, title=MARKUP, name=MARKUP).save(path)
    return path


@pytest.fixture
def lab(page, lab_file):
    if not page.url.startswith(lab_file.as_uri()):
        page.goto(lab_file.as_uri())
    follow(page, "")
    return page


def follow(page, link):
    page.evaluate(
        """(link) => new Promise((done) => {
            addEventListener("hashchange", done, { once: true });
            history.replaceState(null, "", "#before");
            location.hash = link;
        }).then(() => null)""",
        link,
    )


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(download.value.suggested_filename)
    return Path(download.value.suggested_filename)


def with_masses(body, rows):
    rows = np.reshape(rows, (-1, 4))
    points = PointMasses(rows[:, :3], rows[:, 3], units="m,kg")
    return points if isinstance(body, PointMasses) else body + points


def assert_near(found, expected, share):
    np.testing.assert_allclose(found, expected, rtol=0, atol=share * np.abs(expected).max())


def test_tensors_and_axes_are_the_librarys(page, lab):
    place = st.integers(-400, 400).map(lambda millimetres: millimetres / 1000)
    rows = st.lists(st.tuples(place, place, place, st.floats(1e-3, 10)), min_size=1, max_size=6)

    @settings(max_examples=30)
    @given(st.sampled_from(list(BODIES)), rows)
    def check(key, rows):
        body = with_masses(BODIES[key], rows)
        found = page.evaluate(
            "([key, rows]) => ({ ...analyze(DATA.bodies[key].solid, rows), solid: null })",
            [key, np.array(rows).tolist()],
        )
        assert_near(found["inertia"]["matrix"], body.tensor, 1e-12)
        assert_near(found["inertia"]["values"], body.principal_moments, 1e-12)
        assert_near(found["pca"]["matrix"], body.second_moment / body.mass, 1e-12)
        assert found["symmetry"] == {"oblate": "symmetric", "prolate": "symmetric"}.get(body.symmetry, body.symmetry)
        assert found["angle"] < 1e-8
        if body.symmetry == "asymmetric":
            assert_near(found["inertia"]["axes"], body.principal_axes, 1e-8)

    check()


@pytest.mark.parametrize("key", ["given", "four-masses"])
def test_pca_of_the_bare_positions_comes_apart(lab, key):
    lab.select_option("#body", key)
    lab.click("#add")
    assert "coincide" in lab.inner_text("#agreement")
    lab.check("#bare")
    expected = compare(with_masses(BODIES[key], lab.evaluate("settings.masses")), "positions")
    assert_near(lab.evaluate("body.pca.matrix"), expected.pca.covariance, 1e-12)
    assert f"up to {np.degrees(expected.angles.max()):.3g}° apart" in lab.inner_text("#agreement")


def assert_same_motion(table, motion):
    assert_near(table[:, 1:4], motion.omega, 1e-6)
    assert (Rotation.from_quat(table[:, 4:8]) * motion.attitude.inv()).magnitude().max() < 1e-6


@pytest.mark.parametrize(
    ("key", "link", "flips"),
    [
        ("given", "nudge=0.001", 10),
        ("four-masses", "nudge=0.001&rate=300", 10),
        ("book", "nudge=1e-12", 10),  # far nearer the separatrix than rounding
        ("book", "axis=typed&omega=1,-2,3", 0),
        ("plate", "nudge=0.1", 0),
        ("dumbbell", "axis=smallest&nudge=0.5", 0),
        ("given", "axis=smallest&nudge=0.1&friction=0.2&duration=20", 0),
    ],
)
def test_the_motion_is_the_librarys(lab, key, link, flips):
    follow(lab, f"body={key}&{link}&tab=spin")
    body, chosen = BODIES[key], lab.evaluate("settings")
    table = np.loadtxt(lab.evaluate("motionCsv(player.motion)").splitlines()[1::20], delimiter=",")
    times, omega = table[:, 0], chosen["omega"]
    if chosen["axis"] != "typed":
        omega = inertia.nudged_omega(body, chosen["axis"], chosen["rate"], chosen["nudge"])
    if chosen["friction"]:
        return assert_same_motion(table, inertia.integrate_spin(body, omega, times, dissipation=chosen["friction"]))
    motion = inertia.spin(body, omega, times)
    assert_same_motion(table, motion)
    assert len(motion.flip_times) >= flips
    shown = lab.evaluate("flipTimes(player.motion)")
    np.testing.assert_allclose(shown[: len(motion.flip_times)], motion.flip_times, rtol=1e-3)


def test_the_prediction_stands_beside_what_happens(lab):
    verdicts = stability(GIVEN, 4)
    periods = [2 * np.pi / verdicts[0].wobble_frequency, np.log(2) / verdicts[1].growth_rate]
    periods += [
        2 * np.pi / verdicts[2].wobble_frequency,
        2 * np.pi / 0.01 / stability(BODIES["plate"], 4)[1].drift_rate,
    ]
    for link, period in zip(["axis=smallest", "axis=middle", "axis=largest", "body=plate"], periods, strict=True):
        follow(lab, f"{link}&tab=spin")
        _, predicted, observed = lab.locator("#outcomes tr").first.locator("td").all_inner_texts()
        assert predicted == f"{period:.3g} s"
        assert float(observed.removesuffix(" s")) == pytest.approx(period, rel=0.01)


@pytest.mark.parametrize(("axis", "friction"), [("smallest", 0.8), ("middle", 0.5), ("largest", 1)])
def test_the_prediction_allows_for_friction(lab, axis, friction):
    follow(lab, f"axis={axis}&friction={friction}&nudge=1e-9&duration=20&tab=spin")
    _, predicted, observed = lab.locator("#outcomes tr").first.locator("td").all_inner_texts()
    # The growth is measured early, while a little of the part that decays is left.
    share = 0.05 if axis == "middle" else 0.01
    assert float(predicted.removesuffix(" s")) == pytest.approx(float(observed.removesuffix(" s")), rel=share)


def test_back_restores_the_masses_that_another_body_replaced(lab):
    lab.click("#add")
    masses = lab.evaluate("settings.masses")
    lab.select_option("#body", "book")
    assert "Back" in lab.inner_text("#message")
    lab.go_back()
    lab.wait_for_function("settings.body === 'given'")
    assert lab.evaluate("settings.masses") == masses


def test_a_newcomer_builds_a_body_that_flips_and_sends_its_link(lab, cli):
    lab.select_option("#body", label="One mass")
    assert "one point" in lab.inner_text("#symmetry")
    lab.click("#add")
    assert "one line" in lab.inner_text("#symmetry")
    lab.click("#add")
    assert "will flip" in lab.inner_text("#symmetry")

    start, tensor = lab.locator(".handle").last.bounding_box(), lab.inner_text("#inertia-matrix")
    drag(lab, ".handle:last-child", 40, -20)
    moved = lab.locator(".handle").last.bounding_box()
    assert (moved["x"] - start["x"], moved["y"] - start["y"]) == pytest.approx((40, -20), abs=1.5)
    assert lab.inner_text("#inertia-matrix") != tensor  # before it is let go
    lab.mouse.up()
    lab.get_by_label("mass of point 2").fill("0,75")
    masses = lab.evaluate("settings.masses")
    assert masses[1][3] == 0.75

    lab.get_by_text("Spin this body").click()
    assert "unstable" in lab.inner_text("#verdict")
    first = picture(lab)
    lab.click("#play")
    lab.wait_for_selector("#clock:not(:text('0.0 s'))")
    lab.locator("#time").fill("300")
    assert lab.inner_text("#play") == "Play"
    assert differ(first, from_space := picture(lab))
    lab.select_option("#from", "body")
    assert differ(from_space, picture(lab))

    lab.get_by_text("Share this spin").click()
    body = inertia.load(downloaded(lab, "#save-masses"))
    assert (body.units.length, body.units.mass) == ("m", "kg")
    assert_near(lab.evaluate("body.inertia.matrix"), body.tensor, 1e-12)
    assert cli("spin", "masses.csv", "--samples", 2, "-o", "ours.csv")[0] == 0
    ours, theirs = (
        np.genfromtxt(file, delimiter=",", names=True) for file in ("ours.csv", downloaded(lab, "#save-motion"))
    )
    assert ours.dtype.names == theirs.dtype.names
    assert theirs["energy"] == pytest.approx(2 * 4 * body.principal_moments[1], rel=1e-3)

    link, outcomes = lab.input_value("#link"), lab.inner_text("#outcomes")
    assert link == lab.url
    lab.goto("about:blank")
    lab.goto(link)
    assert (lab.evaluate("settings.masses"), lab.inner_text("#outcomes")) == (masses, outcomes)
    assert lab.input_value("#from") == "body"


def test_it_works_by_keyboard(lab):
    def tab_to(selector):
        for _ in range(30):
            lab.keyboard.press("Tab")
            if lab.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    lab.focus("nav button")
    tab_to("#add")
    lab.keyboard.press("Enter")
    before = lab.evaluate("settings.masses")
    lab.focus("nav button")
    tab_to(".handle")
    lab.keyboard.press("ArrowUp")
    assert lab.evaluate("settings.masses")[0][2] > before[0][2]
    tab_to("#masses button")
    lab.keyboard.press("Enter")
    assert lab.evaluate("settings.masses") == []
    tab_to("#to-spin")
    lab.keyboard.press("Enter")
    assert lab.evaluate("document.activeElement.value") == "middle"
    lab.keyboard.press("ArrowRight")
    assert "largest moment is stable" in lab.inner_text("#verdict")
    tab_to("#to-share")
    lab.keyboard.press("Enter")
    assert lab.evaluate("document.activeElement.id") == "copy"


def test_bad_numbers_and_damaged_links_get_a_message(lab):
    follow(lab, "body=four-masses&tab=build")
    whole, field = lab.url.partition("#")[2], lab.get_by_label("mass of point 1")
    for text, words in [("-1", "above 0"), ("", "not empty"), ("1,000", "two ways"), ("<b>1", "“<b>1”")]:
        field.fill(text)
        field.press("Enter")
        assert words in lab.inner_text("#message")
        assert lab.url.endswith(whole)
    damaged = [whole[:40], whole[:-10], "body=constructor", "masses=1,2,NaN,1&tab=spin", "rate=0&tab=spin", "%E0%A4"]
    for link in [*damaged, "body=dumbbell&masses=&tab=build", "omega=0,0,0&tab=spin"]:
        follow(lab, link)
        assert "link is damaged" in lab.inner_text("#message"), link
    lab.click("#add")
    assert (lab.inner_text("#message"), lab.locator(".handle").count()) == ("", 5)


def test_names_stay_text_and_a_phone_shows_the_controls_with_the_view(lab):
    assert lab.title() == lab.text_content("h1") == lab.text_content("#body option") == MARKUP
    assert lab.evaluate("window.ran") is None
    lab.evaluate("document.querySelector('h1').textContent = 'A title'")
    lab.set_viewport_size(PHONE)
    for link, last in [("body=four-masses&tab=build", "#bare"), ("axis=typed&tab=spin", "[data-setting=duration]")]:
        follow(lab, link)
        lab.evaluate("scrollTo(0, 0)")
        box = lab.locator(last).bounding_box()
        assert box["y"] + box["height"] <= PHONE["height"]
        assert cut_off(lab) == []
    assert "pan-y" in lab.evaluate("getComputedStyle(player.view.canvas).touchAction")


def test_the_lab_runs_in_a_notebooks_frame_and_without_webgl(page, tmp_path):
    shown = plot.lab(shapes.cone(1, 3))._repr_html_().replace("&lt;body", f"<script>{NO_WEBGL}</script><body")
    (tmp_path / "notebook.html").write_text(shown, encoding="utf-8")
    page.goto((tmp_path / "notebook.html").as_uri())
    frame = page.frame_locator("iframe")
    assert "Two moments are equal" in frame.locator("#symmetry").inner_text()
    assert frame.locator("#no-webgl").is_visible()
    assert frame.locator("#bare").is_disabled()  # a cone has no vertices
    frame.locator("#add").click()
    frame.locator("#to-spin").click()
    assert "unstable" in frame.locator("#verdict").inner_text()


def test_the_report(page, tmp_path):
    path = tmp_path / "report.html"
    body = Mesh(*inside_out(centred_box([1, 2, 3])), units="mm", mass=12).transformed(TURN)  # with long numbers
    plot.write_report(compare(body), path, title=MARKUP, about=body.about([0.0123, 0.0456, 0.0789]), source="long" * 40)
    page.goto(path.as_uri())
    assert page.title() == page.inner_text("h1") == MARKUP
    assert page.evaluate("window.ran") is None
    text = page.inner_text("body")
    assert all(words in text for words in ("Side by side", "moment 1.3e-05", "1 inside-out shell", "unstable"))

    start = picture(page)
    assert not differ(start, picture(page))
    drag(page, "#view", 100, 40)
    page.mouse.up()
    assert differ(start, turned := picture(page))
    page.get_by_label("largest moment: stable").check()
    assert differ(turned, picture(page))
    page.goto("about:blank")
    page.go_back()
    ticked = [radio.is_checked() for radio in page.locator("[name=axis]").all()].index(True)
    assert ticked == np.argmax(page.evaluate("player.motion.states[0].slice(0, 3)"))

    page.set_viewport_size(PHONE)
    page.click("summary")
    assert cut_off(page) == []
    assert page.locator(".matrix").count() == 5  # C, I, the tensor about the point, and a row of working
    still = page.locator("#spin > figure")
    assert not still.is_visible()
    page.emulate_media(media="print")
    page.set_viewport_size(A4)
    assert cut_off(page) == []
    assert still.is_visible()

    page.emulate_media(media="screen")
    path.write_text(path.read_text("utf-8").replace("<body>", f"<body><script>{NO_WEBGL}</script>"), "utf-8")
    page.reload()
    assert still.is_visible()
    assert not page.locator("#player").is_visible()


def test_the_fit_report_names_its_sources_and_can_be_read_on_a_phone_and_on_paper(page, cli):
    log, names = inertia.simulated_toss(), ["投げる.csv", "a&b <i>.csv"]
    for name, rows in zip(names, [log.times < 4, (log.times > 4) & (log.times < 8)], strict=True):
        np.savetxt(name, np.column_stack([log.times, log.omega])[rows], delimiter=",", header="t,wx,wy,wz", comments="")
    assert (
        cli("fit", *names, "--units", "s,rad/s", "--box", 0.07, 0.15, 0.008, "--title", MARKUP, "--report", "fit.html")[
            0
        ]
        == 0
    )
    page.goto(Path("fit.html").resolve().as_uri())
    assert page.title() == page.inner_text("h1") == MARKUP
    text = page.inner_text("body")
    assert all(words in text for words in ("box of 0.07 × 0.15 × 0.008 m", inertia.__version__))
    for number, name in enumerate(names, 1):
        assert page.get_by_role("cell", name=f"{number}: {name}").count() == 1
        assert page.get_by_role("heading", name=f"Flight {number}: {name}").count() == 1

    def letters():
        """In pixels, for Matplotlib's 10 pt at the 120 dpi of the figures."""
        shrunk = page.evaluate("Math.min(...[...document.images].map((image) => image.width / image.naturalWidth))")
        return 10 / 72 * 120 * shrunk

    page.set_viewport_size(PHONE)
    assert (cut_off(page), letters() > 11) == ([], True)
    page.emulate_media(media="print")
    page.set_viewport_size(A4)
    assert (cut_off(page), letters() * 72 / 96 > 7) == ([], True)

import io

import pytest
from PIL import Image
from support.notebooks import entry, png

from labsite.render.pictures import PictureError, make_picture


def picture_of(sandbox, name, data):
    sandbox.file(name, data)
    sandbox.session("s", entry("a", artifacts=[name]))
    picture, files = make_picture(sandbox.publish().files[0])
    return picture, files[picture.path]


def saved(image, kind):
    encoded = io.BytesIO()
    image.save(encoded, kind)
    return encoded.getvalue()


def test_a_light_image_is_shown_as_it_is(sandbox):
    picture, data = picture_of(sandbox, "a.png", png())
    assert (picture.path, data) == ("artifacts/a.png", png())


def test_a_large_image_is_downscaled(sandbox):
    picture, data = picture_of(sandbox, "a.png", png(size=(6400, 3200)))
    assert (picture.width, picture.height) == Image.open(io.BytesIO(data)).size == (1600, 800)


def test_a_thumbnail_is_smaller_than_its_picture(sandbox):
    sandbox.file("a.png", png(size=(900, 1800)))
    sandbox.session("s", entry("a", artifacts=["a.png"]))
    picture, files = make_picture(sandbox.publish().files[0])
    assert Image.open(io.BytesIO(files[picture.thumbnail])).size == (picture.thumbnail_width, 640)


def test_a_stack_says_that_it_shows_one_frame(sandbox):
    encoded, frame = io.BytesIO(), Image.new("I;16", (2, 2))
    frame.save(encoded, "TIFF", save_all=True, append_images=[frame, frame])
    note = picture_of(sandbox, "a.tif", encoded.getvalue())[0].note
    assert ("first of 3 frames" in note, "stretched" in note) == (True, True)


def test_a_16_bit_tiff_keeps_its_contrast(sandbox):
    image = Image.new("I;16", (2, 1), 1000)
    image.putpixel((1, 0), 1400)
    shown = Image.open(io.BytesIO(picture_of(sandbox, "a.tif", saved(image, "TIFF"))[1]))
    assert shown.convert("L").getextrema() == (0, 255)


@pytest.mark.parametrize("outlier", [float("nan"), -3.4e38, 65535])
def test_an_outlier_does_not_flatten_a_tiff(sandbox, outlier):
    image = Image.linear_gradient("L").convert("F")
    image.putpixel((0, 0), outlier)
    shown = Image.open(io.BytesIO(picture_of(sandbox, "a.tif", saved(image, "TIFF"))[1]))
    assert 100 < shown.convert("L").getpixel((9, 128)) < 155


def test_an_enormous_image_has_no_picture(sandbox):
    with pytest.raises(PictureError, match="million pixels"):
        picture_of(sandbox, "a.png", saved(Image.new("1", (11_000, 11_000)), "PNG"))


def test_a_pdf_shows_its_first_page(sandbox):
    _, data = picture_of(sandbox, "a.pdf", saved(Image.new("RGB", (80, 40), "red"), "PDF"))
    red, green, _ = Image.open(io.BytesIO(data)).getpixel((800, 400))
    assert red > 240 > 20 > green


@pytest.mark.parametrize(
    ("attributes", "size"),
    [('width="72pt" height="1in"', (96, 96)), ('viewBox="0 0 30 20"', (640, 427))],
)
def test_an_svg_keeps_its_size(sandbox, attributes, size):
    picture, _ = picture_of(sandbox, "a.svg", f"<svg {attributes}></svg>")
    assert (picture.width, picture.height) == size


@pytest.mark.parametrize("name", ["a.png", "a.pdf", "a.svg", "a.tif"])
def test_a_damaged_figure_has_no_picture(sandbox, name):
    with pytest.raises(PictureError, match="damaged"):
        picture_of(sandbox, name, png()[:60])

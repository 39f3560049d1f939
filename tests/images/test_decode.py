import errno
import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

from stylescape.images.decode import UnreadableImage, decode

pytestmark = pytest.mark.filterwarnings("error")


def scene(width=60, height=40):
    """Smooth, and different under every flip and turn."""
    corners = np.array([[[200, 60, 40], [60, 170, 70]], [[50, 70, 190], [220, 210, 120]]], np.uint8)
    return Image.fromarray(corners).resize((width, height), Image.Resampling.BILINEAR)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file


def difference(picture, image):
    return np.abs(picture.rgb - np.asarray(image.convert("RGB"), dtype=int)).mean()


def turned(orientation):
    exif = Image.Exif()
    exif[274] = orientation
    return exif


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright(kind, orientation):
    upright = ImageOps.exif_transpose(Image.open(saved(scene(), exif=turned(orientation))))
    picture = decode(saved(scene(), kind, exif=turned(orientation)))
    assert (picture.width, picture.height) == upright.size
    assert difference(picture, upright) < 3


def test_damaged_exif_does_not_cost_the_picture():
    assert difference(decode(saved(scene(), "JPEG", exif=b"Exif\0\0II*\0\xff\xff")), scene()) < 3


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("LAB", "TIFF"), ("YCbCr", "JPEG")]
)
def test_other_colour_spaces_give_the_same_picture(mode, kind):
    assert difference(decode(saved(scene().convert(mode), kind)), scene()) < 3


@pytest.mark.parametrize(
    ("mode", "kind"), [("P", "GIF"), ("P", "PNG"), ("1", "TIFF"), ("L", "BMP")]
)
def test_few_colours_are_averaged_when_reduced(mode, kind):
    image = scene(1600, 1600).convert(mode)
    assert difference(decode(saved(image, kind)), image.convert("RGB").reduce(2)) == 0


def srgb_profile():
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def swapped_profile():
    """A profile whose first channel is blue and whose third is red."""
    return (
        srgb_profile().replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    )


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_profile_is_applied(mode):
    stored = Image.merge("RGB", scene().split()[::-1]).convert(mode)
    assert difference(decode(saved(stored, icc_profile=swapped_profile())), scene()) < 1


@pytest.mark.parametrize("profile", [srgb_profile(), b"not a profile"], ids=["srgb", "broken"])
@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_profile_that_does_not_apply_changes_nothing(profile, mode):
    image = scene().convert(mode)
    assert difference(decode(saved(image, icc_profile=profile)), image) == 0


@pytest.mark.parametrize(
    ("dtype", "scale", "kind"),
    [
        ("<u2", 257, "PNG"),
        ("<u2", 257, "TIFF"),
        (">u2", 257, "TIFF"),
        ("<u2", 16, "TIFF"),
        ("<u2", 257, "PPM"),
        ("<i4", 257, "TIFF"),
        ("<f4", 1 / 255, "TIFF"),
    ],
)
def test_deep_grey_equals_its_eight_bit_twin(dtype, scale, kind):
    grey = scene().convert("L")
    deep = Image.fromarray((np.asarray(grey, dtype=float) * scale).astype(dtype))
    assert difference(decode(saved(deep, kind)), grey) == 0


@pytest.mark.parametrize("level", [0, 255])
@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_a_shape_on_transparency_survives(level, mode):
    pixels = np.full((20, 20, 4), level, np.uint8)
    pixels[..., 3] = 0
    pixels[5:15, 5:15, 3] = 255
    picture = decode(saved(Image.fromarray(pixels).convert(mode)))
    assert (picture.rgb[10, 10, 0], picture.rgb[0, 0, 0]) == (level, 255 - level)
    assert np.array_equal(picture.alpha, pixels[..., 3])


def test_an_opaque_alpha_channel_is_dropped():
    assert decode(saved(scene().convert("RGBA"))).alpha is None


@pytest.mark.parametrize(
    ("size", "kind", "kept"),
    [
        ((1, 1), "PNG", (1, 1)),
        ((500, 1), "JPEG", (500, 1)),
        ((1599, 1700), "JPEG", (1599, 1700)),
        ((3300, 3200), "JPEG", (825, 800)),
        ((2400, 2403), "BMP", (800, 801)),
        ((3201, 3205), "JPEG2000", (801, 802)),
        ((64_000, 2), "PNG", (32_000, 1)),
    ],
)
def test_size_is_reduced_no_further_than_the_frames_need(size, kind, kept):
    picture = decode(saved(Image.new("L", size, 90), kind))
    assert (picture.width, picture.height) == size
    assert picture.rgb.shape == (*kept[::-1], 3)
    assert (picture.rgb == 90).all()


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("RGB", "TIFF", {"exif": turned(6), "icc_profile": swapped_profile()}),
        ("RGB", "PNG", {"exif": turned(5), "compress_level": 0}),
        ("CMYK", "TIFF", {"compression": "packbits"}),
        ("1", "TIFF", {"compression": "group4"}),
        ("I;16", "TIFF", {}),
        ("P", "PNG", {"transparency": 0, "compress_level": 0}),
        ("LA", "TIFF", {}),
        ("LAB", "TIFF", {}),
        ("RGB", "TIFF", {"compression": "jpeg"}),
    ],
)
def test_a_scan_read_by_rows_equals_one_read_whole(tmp_path, monkeypatch, mode, kind, options):
    monkeypatch.setattr("stylescape.images.scans._LARGE", 0)
    image = scene(1701, 1600).convert(mode, dither=Image.Dither.NONE)
    if mode == "I;16":
        image = Image.fromarray(np.asarray(image) * 257)
    if mode == "LA":
        image.putalpha(Image.linear_gradient("L").resize(image.size))
    image.save(tmp_path / "scan [1]", kind, **options)
    with (tmp_path / "scan [1]").open("rb") as file:
        by_rows = decode(file)
    whole = decode(saved(image, kind, **options))
    assert (by_rows.width, by_rows.height) == (whole.width, whole.height)
    assert (by_rows.alpha is None) == (whole.alpha is None)
    assert difference(by_rows, Image.fromarray(whole.rgb)) < 1


@pytest.mark.parametrize("kind", ["16-bit Lab", "float", "big-endian BigTIFF"])
def test_tiffs_that_pillow_cannot_open(tmp_path, kind):
    rgb = np.asarray(scene())
    lab = np.frombuffer(scene().convert("LAB").tobytes(), np.uint8).reshape(rgb.shape)
    pixels, options = {
        "16-bit Lab": (lab * np.array([257, 256, 256], np.uint16), {"photometric": "cielab"}),
        "float": (rgb / np.float32(255), {"photometric": "rgb"}),
        "big-endian BigTIFF": (rgb, {"bigtiff": True, "byteorder": ">"}),
    }[kind]
    tifffile.imwrite(tmp_path / "master.tif", pixels, **options)
    with (tmp_path / "master.tif").open("rb") as file:
        assert difference(decode(file), scene()) < 2


def flat_png(width, height, rows):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    packer = zlib.compressobj(1)
    body = b"".join(packer.compress(b"\0" + b"\x50" * 3 * width) for _ in range(rows))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", body + packer.flush()) + chunk(b"IEND", b"")
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_200_megapixels_in_bounded_memory(tmp_path):
    (tmp_path / "scan.png").write_bytes(flat_png(16_000, 12_500, 12_500))
    script = (
        "from stylescape.images.decode import decode;"
        "print(decode(open('scan.png', 'rb')).rgb.mean(), open('/proc/self/status').read())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout.split()[0], done.stderr) == ("80.0", "")
    assert int(done.stdout.split("VmHWM:")[1].split()[0]) < 300_000  # kB; its pixels are 600 MB


@pytest.mark.parametrize("side", [40_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    with pytest.raises(UnreadableImage, match="larger than the limit"):
        decode(io.BytesIO(flat_png(side, side, 1)))


def test_a_long_editing_history_is_no_obstacle():
    info = PngImagePlugin.PngInfo()
    info.add_text("history", "x" * 3_000_000, zip=True)
    assert difference(decode(saved(scene(), pnginfo=info)), scene()) == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>404 Not Found</html>", "text"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "text"),
        (bytes(range(255, 0, -1)), "not an image"),
    ],
)
def test_what_is_no_image_is_told_plainly(content, cause):
    with pytest.raises(UnreadableImage, match=cause):
        decode(io.BytesIO(content))


@pytest.mark.parametrize("large", [0, 10**9], ids=["by rows", "whole"])
@pytest.mark.parametrize(
    "kind", ["JPEG", "PNG", "TIFF", "LZW", "ZIP", "GIF", "WEBP", "BMP", "AVIF"]
)
def test_a_file_cut_short_is_skipped_quietly(tmp_path, monkeypatch, capfd, kind, large):
    monkeypatch.setattr("stylescape.images.scans._LARGE", large)
    image = scene(300, 200)
    if kind == "ZIP":  # with its directory first, unlike Pillow's
        tifffile.imwrite(file := io.BytesIO(), np.asarray(image), compression="zlib")
    else:
        file = saved(image, "TIFF", compression="tiff_lzw") if kind == "LZW" else saved(image, kind)
    (tmp_path / "cut").write_bytes(file.getvalue()[: len(file.getvalue()) * 3 // 4])
    with (tmp_path / "cut").open("rb") as cut, pytest.raises(UnreadableImage, match="cut short"):
        decode(cut)
    assert capfd.readouterr().err == ""


def test_a_fault_of_the_disk_is_not_blamed_on_the_file():
    class Failing(io.BytesIO):
        def read(self, size=-1):
            if self.tell() > 700:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(min(size, 200))

    with pytest.raises(OSError, match="Input/output"):
        decode(Failing(saved(scene(300, 200), "JPEG").getvalue()))


def test_heic_without_its_extra_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(UnreadableImage, match=r'pip install "\.\[heic\]"'):
        decode(io.BytesIO(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"))


def test_every_ordinary_file_decodes_quietly(data, capfd):
    pictures = {}
    for path in (data / "formats").glob("*/*"):
        with path.open("rb") as file:
            pictures[path.name] = decode(file)
    assert len(pictures) > 200
    assert capfd.readouterr().err == ""
    twins = [(f"Landscape_{tag}.jpg", "Landscape_1.jpg") for tag in range(9)]
    twins += [(name, "hopper.png") for name in pictures if name.startswith("hopper")]
    twins += [("16bit.MM.cropped.tif", "16bit.cropped.tif")]
    for name, twin in twins:
        assert difference(pictures[name], Image.fromarray(pictures[twin].rgb)) < 8, name

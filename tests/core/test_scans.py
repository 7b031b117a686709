import numpy as np
import PIL.Image
import pydicom
import pytest
from pydicom import uid

from files import number_on, numbered_frames, write_dicom, write_picture, write_video
from insonate_core import UnreadableScan
from insonate_core.scans import open_scan, scan_files

IMAGE = np.random.default_rng(0).integers(256, size=(6, 8, 3), dtype=np.uint8).repeat(16, 0).repeat(16, 1)


def first_frame(path):
    with open_scan(path) as scan:
        return scan.frame(0)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP", "WEBP"])
@pytest.mark.parametrize("name", ["scan", "scan.MP4", "échographie 扫描.dcm"])
def test_a_picture_is_known_by_its_content(tmp_path, kind, name):
    path = write_picture(tmp_path / name, IMAGE, format=kind, **{"lossless": True} if kind == "WEBP" else {})
    assert np.median(np.abs(first_frame(path).astype(int) - IMAGE)) <= (4 if kind == "JPEG" else 0)


@pytest.mark.parametrize("mode", ["P", "RGBA", "CMYK"])
def test_colour_modes_give_the_same_pixels(tmp_path, mode):
    picture = PIL.Image.fromarray(IMAGE)
    (picture := picture.quantize() if mode == "P" else picture.convert(mode)).save(tmp_path / "a.tif")
    assert np.array_equal(first_frame(tmp_path / "a.tif"), picture.convert("RGB") if mode == "P" else IMAGE)


def test_sixteen_bit_grey_is_scaled_and_not_clipped(tmp_path):
    path = write_picture(tmp_path / "a.png", IMAGE[..., 0].astype(np.uint16) * 257)
    assert np.array_equal(first_frame(path)[..., 1], IMAGE[..., 0])


def test_exif_rotation_is_applied(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    assert np.array_equal(first_frame(write_picture(tmp_path / "a.png", np.rot90(IMAGE), exif=exif)), IMAGE)


@pytest.mark.parametrize(
    ("name", "codec", "uneven"),
    [
        ("a.mp4", "libx264", False),
        ("a.mp4", "libx264", True),
        ("a.mov", "libx264", True),
        ("a.avi", "libx264", False),
        ("a.avi", "mpeg4", False),
        ("a.avi", "mjpeg", False),
    ],
)
def test_seeking_is_exact(tmp_path, name, codec, uneven):
    rng = np.random.default_rng(1)
    stamps = np.cumsum([0, *rng.integers(15, 200, 99)]) if uneven else None
    options = {"g": "12"} | ({"bf": "2"} if codec != "mjpeg" else {})
    path = write_video(tmp_path / name, numbered_frames(100), codec=codec, stamps_ms=stamps, options=options)
    with open_scan(path) as scan:
        assert scan.times_s == pytest.approx(stamps / 1000 if uneven else np.arange(100) / 25, abs=0.002)
        order = [*rng.permutation(100), *range(100), 99, 99, 0]
        assert [number_on(scan.frame(index)) for index in order] == order


def test_a_phones_rotation_flag_is_applied(tmp_path):
    lying = np.rot90(numbered_frames(20), 1, axes=(1, 2))
    with open_scan(write_video(tmp_path / "a.mp4", lying, rotation=-90)) as scan:
        assert number_on(scan.frame(13)) == 13


@pytest.mark.parametrize("syntax", [None, uid.RLELossless, uid.JPEG2000Lossless])
def test_a_dicom_cine_has_its_frames_and_timing(tmp_path, syntax):
    with open_scan(write_dicom(tmp_path / "cine", numbered_frames(5), syntax=syntax, FrameTime=50)) as scan:
        assert [number_on(scan.frame(index)) for index in (4, 0, 2)] == [4, 0, 2]
        assert scan.times_s[-1] == pytest.approx(0.2)


def test_dicom_without_a_preamble(tmp_path):
    dataset = pydicom.dcmread(write_dicom(tmp_path / "a", IMAGE))
    pydicom.dcmwrite(tmp_path / "b", pydicom.Dataset(dict(dataset.items())), implicit_vr=True, little_endian=True)
    assert np.array_equal(first_frame(tmp_path / "b"), IMAGE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "does not exist"), (b"", "is empty"), (b"Dear colleague", "is not DICOM"), (b"\x89PNG\r\n", "damaged")],
)
def test_an_unreadable_file_names_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(UnreadableScan, match=cause):
        first_frame(tmp_path / "a.png")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.bmp", "a.webp", "a.dcm", "a.mp4", "a.avi"])
def test_damage_gives_a_frame_or_one_sentence(tmp_path, name):
    path, rng, refusals = tmp_path / name, np.random.default_rng(0), []
    if name.endswith(("mp4", "avi")):
        write_video(path, numbered_frames(8))
    else:
        (write_dicom if name.endswith("dcm") else write_picture)(path, IMAGE)
    whole = np.frombuffer(path.read_bytes(), np.uint8)
    for trial in range(30):
        damaged = whole[: rng.integers(len(whole)) if trial % 2 else None].copy()
        damaged[rng.integers(min(len(damaged), 900), size=4 * (1 - trial % 2))] = rng.integers(256)
        path.write_bytes(damaged)
        try:
            assert first_frame(path).shape[2] == 3
        except UnreadableScan as error:
            refusals.append(str(error))
    assert refusals
    assert all(text.endswith(".") and ". " not in text and "\n" not in text for text in refusals)


def test_an_image_past_the_limit_is_refused(tmp_path):
    with pytest.raises(UnreadableScan, match="over the limit"):
        open_scan(write_dicom(tmp_path / "a", IMAGE, Rows=60_000, Columns=60_000))


def test_a_folder_lists_its_scans_in_natural_order(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("scan10.png", "scan2.png", "sub/IM1", "._scan2.png"):
        write_picture(tmp_path / name, IMAGE, format="PNG")
    (tmp_path / "notes.txt").write_text("not a scan")
    assert [path.name for path in scan_files([tmp_path])] == ["scan2.png", "scan10.png", "IM1"]

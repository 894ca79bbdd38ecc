import pytest
import trimesh


@pytest.fixture
def folder(tmp_path):
    """Boxes of volume 6, 12 and 18, one broken file, and one that is no mesh."""
    parts = tmp_path / "parts"
    (parts / "deep").mkdir(parents=True)
    for name, width in (("a.stl", 1), ("b.OBJ", 2), ("deep/a.stl", 3)):
        box = trimesh.creation.box([width, 2, 3]).apply_translation([5, 0, 0])
        box.export(parts / name, file_type=name[-3:].lower())
    (parts / "=broken.stl").write_bytes(b"")
    (parts / "notes.md").write_text("not a mesh")
    return parts

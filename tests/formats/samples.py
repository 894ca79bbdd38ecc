"""Small files with known contents."""

import io
import struct

import numpy as np

# A 1 × 2 × 3 box, with quads wound outwards.
CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-1, 1) for z in (-1.5, 1.5)])
QUADS = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
TRIANGLES = [triangle for a, b, c, d in QUADS for triangle in ([a, b, c], [a, c, d])]
MIXED = QUADS[:5] + TRIANGLES[10:]

POINTS = np.array([[1.5, 0, -0.25, 2], [0, 1.25, 2, 1.5], [-0.5, 2, 1, 0.25], [0.75, -1, 0.5, 3]])
WATER = "3\nwater\nO 0 0 0.1173\nH 0 0.7572 -0.4692\nH 0 -0.7572 -0.4692\n"


def write(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def lines(template, rows):
    return "".join(template.format(*row) + "\n" for row in rows)


def table(template="{:g},{:g},{:g},{:g}"):
    return lines(template, POINTS)


def binary_stl(header=b"", count=12):
    records = (struct.pack("<12fH", 0, 0, 0, *CORNERS[triangle].ravel(), 0) for triangle in TRIANGLES)
    return header.ljust(80) + struct.pack("<I", count) + b"".join(records)


def text_stl(name="box"):
    facets = (
        f"facet normal nan 0 0\n outer loop\n{lines('  vertex {:e} {:e} {:e}', CORNERS[triangle])} endloop\nendfacet\n"
        for triangle in TRIANGLES
    )
    return f"solid {name}\n{''.join(facets)}endsolid {name}\n"


def obj(corner="{}", first=1):
    faces = ("f " + " ".join(corner.format(index + first) for index in face) + "\n" for face in MIXED)
    return lines("v {} {} {}", CORNERS) + "".join(faces)


def _counted(faces, after=""):
    return "".join(" ".join(map(str, [len(face), *face])) + after + "\n" for face in faces)


def off(keyword="OFF\n"):
    return f"{keyword}8 7 0\n" + lines("{} {} {}", CORNERS) + _counted(MIXED, " 255 0 0")


def ply(encoding="ascii", faces=MIXED):
    header = (
        f"ply\nformat {encoding} 1.0\ncomment a box\nelement vertex 8\nproperty uchar red\nproperty float x\n"
        f"property float y\nproperty float z\nelement face {len(faces)}\nproperty list uchar int vertex_indices\n"
        "property short flags\nend_header\n"
    ).encode()
    if encoding == "ascii":
        return header + (lines("9 {} {} {}", CORNERS) + _counted(faces, " 7")).encode()
    order = "<" if "little" in encoding else ">"
    body = [struct.pack(order + "B3f", 9, *corner) for corner in CORNERS]
    return header + b"".join(body + [struct.pack(f"{order}B{len(face)}ih", len(face), *face, 7) for face in faces])


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def xlsx(**sheets):
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.remove(book.worksheets[0])
    book.save(file)
    return file.getvalue()

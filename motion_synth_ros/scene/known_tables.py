"""The label tables that `--labels` knows by name."""

# Ids count from 1, as in NYU Depth V2's 40 classes and in ScanNet's labelled meshes.
_NYU40 = (
    "wall, floor, cabinet, bed, chair, sofa, table, door, window, bookshelf, picture, counter, "
    "blinds, desk, shelves, curtain, dresser, pillow, mirror, floor mat, clothes, ceiling, books, "
    "refrigerator, television, paper, towel, shower curtain, box, whiteboard, person, night stand, "
    "toilet, sink, lamp, bathtub, bag, otherstructure, otherfurniture, otherprop"
)
# Ids count from 0, in the order that PointNet set and MMDetection3D keeps.
_S3DIS = (
    "ceiling, floor, wall, beam, column, window, door, table, chair, sofa, bookcase, board, clutter"
)

KNOWN_TABLES = {
    "nyu40": dict(enumerate(_NYU40.split(", "), 1)),
    "s3dis": dict(enumerate(_S3DIS.split(", "))),
}

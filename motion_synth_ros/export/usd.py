"""USD: a skinned, animated mesh by the UsdSkel schema, in metres with z up."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pxr import Gf, Tf, Usd, UsdGeom, UsdSkel, Vt

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import PARENTS
from motion_synth_ros.errors import BadFile
from motion_synth_ros.export.bones import NAMES
from motion_synth_ros.export.character import INFLUENCES, LINEAR_RGB, Character, shifts
from motion_synth_ros.export.text import person_name
from motion_synth_ros.files import replacing
from motion_synth_ros.motion.motion import FPS, Motion


def write(motion: Motion, body: Body, path: Path) -> None:
    """Write a .usda, .usdc or .usd file. Time code `t` is frame `t`."""
    character, stage = Character.of(motion, body, "z"), Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, UsdGeom.LinearUnits.meters)
    stage.SetTimeCodesPerSecond(FPS)
    stage.SetFramesPerSecond(FPS)
    stage.SetStartTimeCode(0)
    stage.SetEndTimeCode(len(motion) - 1)
    root = UsdSkel.Root.Define(stage, f"/{person_name(path)}")
    stage.SetDefaultPrim(root.GetPrim())
    root.AddTranslateOp().Set(Gf.Vec3d(*character.origin))
    # Viewers cull by this box. No limb reaches farther from the pelvis than the body is tall.
    root.CreateExtentAttr(_extent(character.pelvis, np.ptp(character.vertices[:, 2])))
    _skin(root, character).CreateSkeletonRel().AddTarget(_skeleton(root, character).GetPath())

    with replacing(path) as file, TemporaryDirectory() as folder:
        written = Path(folder, f"motion{path.suffix.lower()}")  # USD writes only to a file by name
        try:
            stage.GetRootLayer().Export(str(written))
        except Tf.ErrorException as error:
            raise BadFile(f"Cannot write in {written.parents[1]}; make room there.") from error
        with written.open("rb") as source:
            shutil.copyfileobj(source, file)


def _extent(points: Array, margin: float = 0.0) -> Vt.Vec3fArray:
    return Vt.Vec3fArray.FromNumpy(np.array([points.min(0) - margin, points.max(0) + margin]))


def _skeleton(root: UsdSkel.Root, character: Character) -> UsdSkel.Skeleton:
    stage, paths = root.GetPrim().GetStage(), [NAMES[0]]
    for name, parent in zip(NAMES[1:], PARENTS[1:]):
        paths.append(f"{paths[parent]}/{name}")
    bind, rest = (  # USD multiplies row vectors
        Vt.Matrix4dArray.FromNumpy(shifts(places).swapaxes(1, 2))
        for places in (character.joints, character.offsets)
    )
    skeleton = UsdSkel.Skeleton.Define(stage, root.GetPath().AppendChild("skeleton"))
    skeleton.CreateJointsAttr(paths)
    skeleton.CreateBindTransformsAttr(bind)
    skeleton.CreateRestTransformsAttr(rest)

    animation = UsdSkel.Animation.Define(stage, skeleton.GetPath().AppendChild("motion"))
    animation.CreateJointsAttr(paths)
    animation.CreateScalesAttr([(1, 1, 1)] * len(paths))
    rotations, translations = animation.CreateRotationsAttr(), animation.CreateTranslationsAttr()
    offsets = character.offsets.astype(np.float32)
    for frame, turns in enumerate(character.turns.astype(np.float32)):
        offsets[0] = character.pelvis[frame]
        rotations.Set(Vt.QuatfArray.FromNumpy(turns), frame)
        translations.Set(Vt.Vec3fArray.FromNumpy(offsets), frame)
    binding = UsdSkel.BindingAPI.Apply(skeleton.GetPrim())
    binding.CreateAnimationSourceRel().AddTarget(animation.GetPath())
    return skeleton


def _skin(root: UsdSkel.Root, character: Character) -> UsdSkel.BindingAPI:
    mesh = UsdGeom.Mesh.Define(root.GetPrim().GetStage(), root.GetPath().AppendChild("skin"))
    mesh.CreatePointsAttr(Vt.Vec3fArray.FromNumpy(character.vertices))
    mesh.CreateNormalsAttr(Vt.Vec3fArray.FromNumpy(character.normals))
    mesh.CreateExtentAttr(_extent(character.vertices))
    mesh.CreateFaceVertexCountsAttr([3] * len(character.faces))
    mesh.CreateFaceVertexIndicesAttr(character.faces.ravel().tolist())
    mesh.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    mesh.CreateDisplayColorAttr([LINEAR_RGB])
    binding = UsdSkel.BindingAPI.Apply(mesh.GetPrim())
    binding.CreateJointIndicesPrimvar(False, INFLUENCES).Set(character.bones.ravel().tolist())
    binding.CreateJointWeightsPrimvar(False, INFLUENCES).Set(character.weights.ravel().tolist())
    binding.CreateGeomBindTransformAttr(Gf.Matrix4d(1))
    return binding

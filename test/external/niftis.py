"""Writes NIfTI files with nibabel. They should give what it reads back."""

import gzip
import struct

import nibabel
import numpy as np
from file_cases import *
from nibabel.eulerangles import euler2mat

voxels = np.random.default_rng(1).integers(0, 256, (9, 7, 5, 3, 2))
volume = voxels[..., 0, 0]
TILTED = nibabel.affines.from_matvec(euler2mat(0.3, -0.2, 0.1) * [-0.5, 0.75, 3], [10, -20, 30])
SHEARED = nibabel.affines.from_matvec(np.array([[1, 0.25, 0], [0, 2, 0], [0, 0, 3]]), [1, 2, 3])


def save(name, samples, kind=nibabel.Nifti1Image, order="<", edit=None):
    image = kind(samples, TILTED, kind.header_class(endianness=order), dtype=samples.dtype)
    image.header.set_xyzt_units("mm", "sec")
    if edit:
        edit(image)
    image.to_filename(path(name))
    return name


def patched(name, source, offset, form, *values):
    content = bytearray(path(source).read_bytes())
    struct.pack_into(form, content, offset, *values)
    path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return name


def same(name, samples=None, **more):
    image = nibabel.load(path(name))
    header = image.header
    samples = image.get_fdata().reshape((*image.shape, 1)[:3] + (-1,)) if samples is None else samples
    samples = samples.transpose(2, 1, 0, 3)
    affine = {
        "qformCode": int(header["qform_code"]),
        "sformCode": int(header["sform_code"]),
        "quaternion": [float(header[f"quatern_{axis}"]) for axis in "bcd"],
        "qoffset": [float(header[f"qoffset_{axis}"]) for axis in "xyz"],
        "pixdim": header["pixdim"][:4].tolist(),
        "srows": [header[f"srow_{axis}"].tolist() for axis in "xyz"],
        "matrix": image.affine.tolist(),
        "unitsCode": 2,
    }
    is_flat = len(samples) == 1
    spacing = [float(size) for size in header.get_zooms()[: 2 if is_flat else 3]]
    read(name, samples[0] if is_flat else samples, spacing=spacing, unit="mm", affine=affine, **more)


def voxel_types():
    for dtype in "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split():
        same(save(f"{dtype}.nii", spread(dtype, volume)))
        same(save(f"big-endian {dtype}.nii.gz", spread(dtype, volume), order=">"))
    for order in "<>":
        same(save(f"version 2 {ord(order)}.nii.gz", spread("int16", volume), nibabel.Nifti2Image, order), array="Int16Array")
    for letters in ("RGB", "RGBA"):
        colors = np.ascontiguousarray(voxels.reshape(9, 7, 5, 6)[..., : len(letters)], "uint8")
        name = save(f"{letters}.nii", colors.view([(letter, "u1") for letter in letters])[..., 0])
        same(name, colors, raw=False, alpha=len(letters) == 4)
        same(name, colors[..., [2, 0]], bands=[3, 1])
    refused(save("complex.nii", volume.astype("complex64")), "complex voxels")


def scaling():
    save("CT.nii", (volume * 16).astype("uint16"))
    for source, slope, intercept, array in (
        ("CT", 1, -1024, "Int16Array"),
        ("CT", 10, 0, "Uint16Array"),
        ("CT", -100, 0, "Int32Array"),
        ("CT", 0.25, 0.5, "Float32Array"),
        ("CT", 0, 7, "Uint16Array"),
        ("CT", np.nan, np.nan, "Uint16Array"),
        ("uint8", 2, -1, "Int16Array"),
        ("int32", 0.5, 0, "Float64Array"),
        ("uint32", 3, 0, "Float64Array"),
        ("float32", 2, 0, "Float32Array"),
    ):
        same(patched(f"{source} by {slope}.nii", f"{source}.nii", 112, "<ff", slope, intercept), array=array)


def forms():
    for kind in (nibabel.Nifti1Image, nibabel.Nifti2Image):
        for qform, sform in ((1, 0), (2, 1), (0, 4)):

            def edit(image):
                image.set_sform(SHEARED, sform)
                image.set_qform(TILTED, qform)

            same(save(f"{kind.__name__} qform {qform} sform {sform}.nii", volume.astype("uint8"), kind, edit=edit))
        comment = nibabel.nifti1.Nifti1Extension("comment", b"x" * 999)
        same(save(f"{kind.__name__} extended.nii.gz", volume.astype("uint8"), kind, edit=lambda image: image.header.extensions.append(comment)))
    unplaced = patched("unplaced.nii", "uint8.nii", 252, "<hh", 0, 0)
    read(unplaced, volume.T[..., None], spacing=[0.5, 0.75, 3], unit="mm", affine={"matrix": np.diag([0.5, 0.75, 3, 1]).tolist()})
    read(patched("no voxel size.nii", "uint8.nii", 80, "<fff", 0, 0, 0), volume.T[..., None])


def shapes():
    samples = voxels.astype("int16")
    same(save("flat.nii", samples[:, :, 0, 0, 0]))
    same(save("one slice.nii", samples[:, :, :1, 0, 0]))
    same(save("one time.nii", samples[..., :1, 0]))
    same(save("vectors.nii.gz", samples[..., :1, :]))
    refused(save("times.nii.gz", samples[..., 0]), "series of 3 time points")
    same("times.nii.gz", samples[..., [2, 0], 0], bands=[3, 1])
    same(save("vectors in time.nii", samples), samples[..., 1, :], bands=[3, 4])
    same(save("many chunks.nii.gz", np.tile(samples[..., 0, 0], (12, 16, 10))))


def faults():
    for name in ("float64.nii", "many chunks.nii.gz"):
        refused(cut_short(name), "truncated or damaged")
    refused(patched("too few voxels.nii.gz", "uint8.nii", 46, "<h", 6), "its voxels end early")
    refused(patched("no size.nii", "uint8.nii", 42, "<h", -9), "gives no size")
    refused(patched("too large.nii.gz", "uint8.nii", 42, "<hhh", 1024, 1024, 1024), "at most 268435456 voxels")
    refused(patched("pair.nii", "uint8.nii", 344, "3s", b"ni1"), ".hdr and .img")
    content = bytearray(path("many chunks.nii.gz").read_bytes())
    content[-6] ^= 1
    path("checksum.nii.gz").write_bytes(content)
    refused("checksum.nii.gz", "truncated or damaged")
    path("text.nii.gz").write_bytes(gzip.compress(b"hello"))
    refused("text.nii.gz", "not a readable image")


list_cases(voxel_types, scaling, forms, shapes, faults)

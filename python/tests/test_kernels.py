"""Modules, arguments and launches."""

import numpy as np
import pytest

import kiln

ARGUMENTS = """
typedef struct { int count; float weight; } item;
kernel void numbers(global long *out, char a, ulong b, float c, int3 d, item e, global int *nothing) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = d.z, out[4] = e.count * e.weight, out[5] = !nothing;
}
kernel void place(global int *out) {
  out[(get_global_id(1) - get_global_offset(1)) * 4 + get_global_id(0)] = 10 * get_global_id(1) + get_local_id(0);
}
kernel void mirror(global int *data, local int *room) {
  room[get_local_id(0)] = data[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_local_id(0)] = room[get_local_size(0) - 1 - get_local_id(0)];
}
kernel void set_ends(global int *first, global int *second) { first[0] = 1, second[0] = 2; }
kernel void peek(global int *out, global int *maybe) { if (*maybe) *maybe = 0; *out = 5; }
kernel void points(global float3 *all) { all[0].x = 1; }
"""
ITEM = np.dtype([("count", "i4"), ("weight", "f4")])


@pytest.fixture(scope="module")
def module(gpu):
    return gpu.module(ARGUMENTS)


def test_numbers_vectors_structs_and_null(module):
    out = np.zeros(6, "i8")
    module.numbers(1, out, np.int64(-3), 2**64 - 1, np.float16(4), (1, 2, 3), np.array((7, 2), ITEM), None)
    assert out.tolist() == [-3, -1, 4, 3, 14, 1]


def test_grids_blocks_and_offsets(module):
    out = np.zeros((2, 4), "i4")
    module.place((4, 2), out, block=(2, 1), offset=(0, 5))
    assert out.tolist() == [[50, 51, 50, 51], [60, 61, 60, 61]]
    module.place(0, np.zeros(0, "i4"))


def test_shared_memory(module):
    data = np.arange(8, dtype="i4")
    module.mirror(8, data, kiln.shared_memory(data.nbytes), block=8)
    assert data.tolist() == list(range(7, -1, -1))


def test_host_arrays_that_overlap_keep_each_others_changes(module, kernels):
    data = np.zeros(4, "i4")
    module.set_ends(1, data, data[::-1])
    assert data.tolist() == [1, 0, 0, 2]
    same = np.ones(4, "f4")
    kernels.saxpy(4, same, same, 2)
    assert same.tolist() == [3] * 4


def test_a_read_only_array_is_refused_only_if_it_is_written(module):
    out = np.zeros(1, "i4")
    module.peek(1, out, np.broadcast_to(np.int32(0), 3))
    module.peek(1, out, [0, 1])
    assert out[0] == 5
    with pytest.raises(ValueError, match=r"peek: argument 2 \(maybe\).*read-only"):
        module.peek(1, out, np.broadcast_to(np.int32(1), 3))


def test_wrong_arguments_are_named_and_change_nothing(module, kernels):
    y = np.ones(4, "f4")
    for mistake, words in [
        (lambda: kernels.saxpy(4, y, np.ones(4), 2), "float64.*float32"),
        (lambda: kernels.saxpy(4, y, y), "takes 3 arguments"),
        (lambda: kernels.saxpy(4, y, 3.0, 2), r"\(x\)"),
        (lambda: kernels.saxpy(4, y, y, "two"), r"argument 3 \(a\).*'two'"),
        (lambda: kernels.advance(4, np.ones(4, "u4"), -1), "uint32"),
        (lambda: kernels.saxpy(-4, y, y, 2), "-4"),
        (lambda: kernels.saxpy((1, 1, 1, 1), y, y, 2), "1 to 3"),
        (lambda: kernels.saxpy(4, y, y, 2, block=3), "divide"),
        (lambda: kernels.saxpy(4, y, y, 2, block=(2, 2)), "axes"),
        (lambda: module.points(1, np.ones((4, 3), "f4")), "fourth"),
        (lambda: module.numbers(1, None, 0, 0, 0, (1, 2, 2.5), bytes(8), None), "int32 can't hold"),
    ]:
        with pytest.raises(kiln.InvalidArgumentError, match=words):
            mistake()
    with pytest.raises(TypeError, match="Stream"):
        kernels.saxpy(4, y, y, 2, stream=7)
    assert y.tolist() == [1] * 4


def test_a_module_lists_and_names_its_kernels(gpu, kernels):
    assert list(kernels) == ["advance", "copy", "saxpy"]
    assert kernels["saxpy"] is kernels.saxpy
    assert "saxpy(global float *y, global const float *x, float a)" in repr(kernels.saxpy)
    assert kernels.saxpy.limits["max_block_threads"] >= 64
    assert not hasattr(kernels, "missing")
    with pytest.raises(KeyError, match="advance, copy, saxpy"):
        kernels["saxpi"]


def test_errors_have_kilns_status_and_message(gpu, tmp_path):
    with pytest.raises(kiln.CompileError, match=r"(?s)mine\.cl:2.*typo") as caught:
        gpu.module("kernel void k(global int *p) {\n *p = typo; }", path="mine.cl")
    assert caught.value.status == "KILN_ERROR_COMPILE"
    with pytest.raises(FileNotFoundError, match=r"missing\.cl"):
        gpu.module(path=tmp_path / "missing.cl")
    with pytest.raises(kiln.NoDeviceError, match="nonsense"):
        kiln.Context("name:nonsense")
    with pytest.warns(SyntaxWarning, match="mind this"):
        gpu.module("#warning mind this\nkernel void k(global int *p) { *p = 1; }")


def stored_by(kernel):
    out = np.zeros(1, "i4")
    kernel(1, out)
    return out[0]


def test_files_options_headers_links_and_bundles(gpu, tmp_path):
    text = '#include "a.h"\nkernel void k(global int *p) { *p = A + B; }'
    path = tmp_path / "ü.cl"
    path.write_text(text)
    assert stored_by(gpu.module(path=path, options=["-D", "B=2"], headers={"a.h": "#define A 40"}).k) == 42

    source = kiln.Source(text, options="-D 'B=1 + 1'", headers={"a.h": "#define A 5"})
    targets = ["compute_75"] if gpu.device.backend == "cuda" else ["opencl"]
    assert stored_by(gpu.module(kiln.bundle(source, targets)).k) == 7

    linked = gpu.link("int nine(void); kernel void k(global int *p) { *p = nine(); }", "int nine(void) { return 9; }")
    assert stored_by(linked.k) == 9


def test_cuda_templates_and_variables(cuda):
    source = "__device__ int added = 2; namespace n { template <class T> __global__ void k(T *p) { *p += added; } }"
    module = cuda.module(source, kernels=["n::k<int>"])
    assert stored_by(module["n::k<int>"]) == 2
    cuda.variable(module, "added", "i4").fill(6)
    assert stored_by(module["n::k<int>"]) == 6
    assert module["n::k<int>"].occupancy(128).blocks_per_unit >= 1


IMAGES = """
kernel void between(read_only image2d_t in, sampler_t sampler, global float4 *out) {
  *out = read_imagef(in, sampler, (float2)(1.0f, 0.5f));
}
kernel void number(write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imageui(out, at, (uint4)(at.x, at.y, 0, 9));
}
"""


def test_an_image_over_an_array_shares_its_memory(gpu):
    table = gpu.zeros((2, 64, 4), "u2")
    if gpu.device.id.startswith("opencl") and "NVIDIA" in gpu.device.name:
        pytest.skip("NVIDIA's OpenCL has no 2D images over buffers")
    gpu.module(IMAGES).number((3, 2), gpu.image_over(table, width=3, integers=True))
    assert table.numpy()[1, 2:4].tolist() == [[2, 1, 0, 9], [0, 0, 0, 0]]
    with pytest.raises(ValueError, match="only an Array or a tensor"):
        gpu.image_over(np.zeros((2, 2), "f4"))
    with pytest.raises(ValueError, match="width 65"):
        gpu.image_over(table, width=65)


def test_textures_and_surfaces(cuda):
    module = cuda.module(
        """__global__ void blend(float *out, cudaTextureObject_t ramp) { *out = tex2D<float>(ramp, 1, 0); }
        __global__ void fetch(float *out, cudaTextureObject_t line) { *out = tex1Dfetch<float>(line, 2); }
        __global__ void put(cudaSurfaceObject_t to, float value) { surf2Dwrite(value, to, 4, 0); }"""
    )
    ramp, out = cuda.image(np.array([[10, 20]], "f4")), np.zeros(1, "f4")
    module.blend(1, out, ramp)
    assert out[0] == 20
    module.put(1, kiln.surface(ramp), 30)
    blending = kiln.texture(ramp, linear=True)
    del ramp
    module.blend(1, out, blending)
    assert out[0] == 20
    module.fetch(1, out, cuda.image(np.arange(5, dtype="f4"), kind="1d_buffer"))
    assert out[0] == 2


def test_images(gpu):
    module = gpu.module(IMAGES)
    picture = gpu.image(np.array([[[0, 0, 255, 255], [255, 0, 255, 255]]], "u1"))
    out = np.zeros(4, "f4")
    module.between(1, picture, kiln.sampler(linear=True), out)
    np.testing.assert_allclose(out, [0.5, 0, 1, 1], atol=0.01)

    numbered = gpu.empty_image((2, 3, 4), "u2", integers=True)
    module.number((3, 2), numbered)
    assert numbered.numpy()[1, 2].tolist() == [2, 1, 0, 9]
    copy = gpu.image(numbered.array(), integers=True)
    numbered.fill(4)
    assert (numbered.numpy() == 4).all()
    assert copy.numpy()[1, 2].tolist() == [2, 1, 0, 9]
    with pytest.raises(ValueError, match="1, 2 or 4 channels"):
        gpu.image(np.zeros((2, 2, 3), "u1"))
    with pytest.raises(ValueError, match="float64"):
        gpu.image(np.zeros((2, 2)))

/* Gives each word a 64-bit FNV-1a hash, which then stands for it. Two words are very unlikely to share one. */
kernel void hash_words(global ulong *hashes, global const uint *starts, ulong count, global const uint *text) {
  size_t word = get_global_id(0);
  if (word >= count) return;
  ulong hash = 0xcbf29ce484222325;
  for (uint at = starts[word]; text[at]; at++) hash = (hash ^ text[at]) * 0x100000001b3;
  hashes[word] = hash;
}

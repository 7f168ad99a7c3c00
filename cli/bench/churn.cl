/* Takes as long as `rounds` says. Its links don't commute, so the result shows that a chain ran in order. */
kernel void churn(global uint *words, uint link, uint rounds) {
  if (rounds == 0) return;
  uint x = words[get_global_id(0)] + link;
  while (rounds--) x = (x ^ rounds) * 2654435761U;
  words[get_global_id(0)] = x;
}

base: lua51
globals:
  vim:
    any: true
  io.stdout:
    any: true

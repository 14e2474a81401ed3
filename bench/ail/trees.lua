local function build(depth)
  if depth == 0 then return false end
  return {build(depth - 1), build(depth - 1)}
end

local function size(tree)
  if not tree then return 0 end
  return 1 + size(tree[1]) + size(tree[2])
end

local kept, total = build(16), 0
for _ = 1, 200 do total = total + size(build(12)) end
print(total .. " " .. size(kept))

local function chain(n)
  local steps = 0
  while n ~= 1 do
    if n % 2 == 0 then n = n // 2 else n = 3 * n + 1 end
    steps = steps + 1
  end
  return steps
end

local function escapes(cx, cy)
  local x, y = 0.0, 0.0
  for _ = 1, 50 do
    if x * x + y * y > 4.0 then return true end
    x, y = x * x - y * y + cx, 2.0 * x * y + cy
  end
  return false
end

local best, count, size = 0, 0, 350
for n = 1, 60000 do best = math.max(best, chain(n)) end
for i = 0, size * size - 1 do
  if not escapes(2.0 * (i % size) / size - 1.5, 2.0 * (i // size) / size - 1.0) then count = count + 1 end
end
print(best .. " " .. count)

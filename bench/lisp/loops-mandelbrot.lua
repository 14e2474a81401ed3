local function escape(cr, ci)
  local r, i, n = 0.0, 0.0, 0
  while n < 100 and r * r + i * i <= 4.0 do
    r, i, n = r * r - i * i + cr, 2.0 * r * i + ci, n + 1
  end
  return n
end

local total = 0
for y = 0, 399 do
  for x = 0, 399 do total = total + escape(x / 160.0 - 2.0, y / 160.0 - 1.25) end
end
print(total)

local function steps(n)
  local taken = 0
  while n ~= 1 do
    if n % 2 == 0 then n = n // 2 else n = 3 * n + 1 end
    taken = taken + 1
  end
  return taken
end

local total = 0
for i = 1, 99999 do total = total + steps(i) end
print(total)

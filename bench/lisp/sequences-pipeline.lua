local function map(f, items)
  local result = {}
  for i = 1, #items do result[i] = f(items[i]) end
  return result
end

local function filter(keep, items)
  local result, size = {}, 0
  for i = 1, #items do
    if keep(items[i]) then
      size = size + 1
      result[size] = items[i]
    end
  end
  return result
end

local function total(n)
  local items, sum = {}, 0
  for i = 1, n do items[i] = i - 1 end
  items = map(function(x) return x * 3 end, items)
  items = filter(function(x) return x % 2 == 0 end, items)
  items = map(function(x) return x + 1 end, items)
  for i = 1, #items do sum = sum + items[i] end
  return sum
end

local sum = 0
for _ = 1, 20 do sum = sum + total(100000) end
print(sum)

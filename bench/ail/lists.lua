local function range(n)
  local xs = {}
  for i = 1, n do xs[i] = i - 1 end
  return xs
end

local function map(f, xs)
  local ys = {}
  for i = 1, #xs do ys[i] = f(xs[i]) end
  return ys
end

local function filter(p, xs)
  local ys, n = {}, 0
  for i = 1, #xs do
    if p(xs[i]) then
      n = n + 1
      ys[n] = xs[i]
    end
  end
  return ys
end

local function foldl(f, acc, xs)
  for i = 1, #xs do acc = f(acc, xs[i]) end
  return acc
end

local total = 0
for _ = 1, 10 do
  local tripled = map(function(x) return x * 3 end, range(100000))
  total = total + foldl(function(sum, x) return sum + x end, 0, filter(function(x) return x % 2 == 0 end, tripled))
end
local sorted = map(function(x) return (x * 7919 + 13) % 100003 end, range(100000))
table.sort(sorted, function(a, b) return a < b end)
print(total .. " " .. sorted[1])

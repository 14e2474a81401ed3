local function fib(n)
  if n < 2 then return n end
  return fib(n - 1) + fib(n - 2)
end

local function tak(x, y, z)
  if y >= x then return z end
  return tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y))
end

local function iterate(f, times, x)
  for _ = 1, times do x = f(x) end
  return x
end

local step = 3
print(fib(31) .. " " .. tak(24, 16, 8) .. " " .. iterate(function(x) return x + step end, 2000000, 0))

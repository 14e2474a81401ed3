local function adder(n) return function(x) return x + n end end
local function twice(f, x) return f(f(x)) end

local total = 0
for i = 0, 1499999 do total = twice(adder(i), total) end
print(total)

local squares = {}
for i = 0, 99999 do squares[i * 7919] = i * i end

local total = 0
for i = 0, 1999999 do total = total + (squares[i % 150000 * 7919] or 0) end
print(total)

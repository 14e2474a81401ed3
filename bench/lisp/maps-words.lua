local counts = {}
for i = 0, 499999 do
  local word = "word" .. (i * i % 5003)
  counts[word] = (counts[word] or 0) + 1
end

local size, most = 0, 0
for _, n in pairs(counts) do size, most = size + 1, math.max(most, n) end
print(size .. " " .. most)

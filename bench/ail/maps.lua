local function tally(key, times)
  local counts, size = {}, 0
  for i = times, 1, -1 do
    local name = key(i)
    local count = counts[name]
    if not count then size = size + 1 end
    counts[name] = (count or 0) + 1
  end
  return counts, size
end

local numbers, number_count = tally(function(i) return i * 7919 % 100003 end, 500000)
local _, word_count = tally(function(i) return "word" .. i % 5000 end, 300000)
local total = 0
for i = 1000000, 1, -1 do total = total + (numbers[i * 31 % 200003] or 0) end
print(number_count .. " " .. word_count .. " " .. total)

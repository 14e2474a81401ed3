local parts = {}
for i = 0, 99999 do parts[i + 1] = "item-" .. i .. "-" .. i % 7 end
local text = table.concat(parts, ",")

local hits, found, sub = 0, 0, string.sub
for piece in text:gmatch("[^,]+") do
  if piece:upper():find("M-1", 1, true) then hits = hits + 1 end
end
for i = 1, #text do
  if sub(text, i, i) == "7" then found = found + 1 end
end
print(#text .. " " .. hits .. " " .. found)

local numbers, seed = {}, 1
while #numbers < 300000 do
  numbers[#numbers + 1] = seed
  seed = seed * 48271 % 2147483647
end

table.sort(numbers)
local sum = 0
for i = 1, #numbers, 1000 do sum = sum + numbers[i] end
print(sum)

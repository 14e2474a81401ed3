;; Sets, and relations as sets of maps.
(ns clojure.set)

(defn union
  "The set of what is in any of the sets."
  ([] #{})
  ([s & more] (reduce (fn [a b] (if (< (count a) (count b)) (into b a) (into a b))) s more)))

(defn select "The members for which pred is true." [pred s] (reduce #(if (pred %2) %1 (disj %1 %2)) s s))

(defn intersection
  "The set of what is in all the sets."
  [s & more]
  (reduce (fn [a b] (if (< (count b) (count a)) (select #(contains? a %) b) (select #(contains? b %) a))) s more))

(defn difference
  "The first set without the members of the others."
  [s & more]
  (reduce (fn [a b] (if (< (count a) (count b)) (select #(not (contains? b %)) a) (reduce disj a b))) s more))

(defn subset? "Whether every member of a is in b." [a b] (and (<= (count a) (count b)) (every? #(contains? b %) a)))
(defn superset? "Whether every member of b is in a." [a b] (subset? b a))
(defn map-invert "A map from the values of m to their keys." [m] (reduce-kv #(assoc %1 %3 %2) {} m))

(defn rename-keys
  "m with the keys of kmap replaced by their values."
  [m kmap]
  (reduce-kv (fn [result old new] (if (contains? m old) (assoc result new (get m old)) result))
             (apply dissoc m (keys kmap))
             kmap))

(defn project "The relation with only the keys ks." [relation ks] (set (map #(select-keys % ks) relation)))

(defn rename
  "The relation with the keys of kmap replaced by their values."
  [relation kmap]
  (set (map #(rename-keys % kmap) relation)))

(defn index
  "A map from each distinct selection of ks to the set of maps that have it."
  [relation ks]
  (update-vals (group-by #(select-keys % ks) relation) set))

(defn join
  "The natural join of two relations, or their join on kmap, from keys of xs to keys of ys."
  ([xs ys] (let [shared (filter #(contains? (first ys) %) (keys (first xs)))]
             (join xs ys (zipmap shared shared))))
  ([xs ys kmap]
   (let [swap? (> (count xs) (count ys))
         [small large kmap] (if swap? [ys xs kmap] [xs ys (map-invert kmap)])
         indexed (index small (vals kmap))]
     (set (for [x large
                match (indexed (rename-keys (select-keys x (keys kmap)) kmap))]
            (merge match x))))))

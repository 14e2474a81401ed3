;; Walking and comparing nested data.
(ns clojure.walk)

(defn walk
  "Applies inner to each item of form, builds the same kind of collection, and applies outer to that."
  [inner outer form]
  (outer (cond (list? form) (with-meta (apply list (map inner form)) (meta form))
               (map-entry? form) (map-entry (inner (key form)) (inner (val form)))
               (seq? form) (with-meta (doall (map inner form)) (meta form))
               (record? form) (reduce #(conj %1 (inner %2)) form form)
               (coll? form) (into (empty form) (map inner form))
               :else form)))

(defn postwalk "Replaces each part of form by f of it, innermost first." [f form] (walk #(postwalk f %) f form))

(defn prewalk
  "Replaces each part of form by f of it, outermost first."
  [f form]
  (walk #(prewalk f %) identity (f form)))

(defn postwalk-replace
  "Replaces the keys of smap in form by their values, innermost first."
  [smap form]
  (postwalk #(get smap % %) form))

(defn prewalk-replace
  "Replaces the keys of smap in form by their values, outermost first."
  [smap form]
  (prewalk #(get smap % %) form))

(defn postwalk-demo
  "Prints each part of form as postwalk reaches it."
  [form]
  (postwalk #(do (print "Walked: ") (prn %) %) form))

(defn prewalk-demo
  "Prints each part of form as prewalk reaches it."
  [form]
  (prewalk #(do (print "Walked: ") (prn %) %) form))

(defn- change-keys [applies? f form]
  (postwalk (fn [x] (if (map? x) (update-keys x #(if (applies? %) (f %) %)) x)) form))

(defn keywordize-keys
  "form with the string keys of all its maps made keywords."
  [form]
  (change-keys string? keyword form))

(defn stringify-keys "form with the keyword keys of all its maps made strings." [form] (change-keys keyword? name form))

(defn macroexpand-all
  "form with every macro call in it expanded."
  [form]
  (prewalk #(if (seq? %) (macroexpand %) %) form))

(ns clojure.data)

(defn- diff-at [a b ks]
  (reduce (fn [sides k]
            (let [[x y] [(get a k) (get b k)]
                  [only-a only-b shared] (diff x y)
                  same? (and (contains? a k) (contains? b k) (or (some? shared) (= nil x y)))]
              (cond-> sides
                (and (contains? a k) (or (some? only-a) (not same?))) (assoc-in [0 k] only-a)
                (and (contains? b k) (or (some? only-b) (not same?))) (assoc-in [1 k] only-b)
                same? (assoc-in [2 k] shared))))
          [nil nil nil]
          ks))

(defn diff
  "[only-in-a only-in-b in-both], comparing maps, sets and sequences part by part."
  [a b]
  (cond (= a b) [nil nil a]
        (and (map? a) (map? b)) (seq (diff-at a b (distinct (concat (keys a) (keys b)))))
        (and (set? a) (set? b)) (mapv not-empty [(set/difference a b) (set/difference b a) (set/intersection a b)])
        (and (sequential? a) (sequential? b))
        (mapv #(when % (mapv % (range (inc (apply max (keys %))))))
              (diff-at (vec a) (vec b) (range (max (count a) (count b)))))
        :else [a b nil]))

;; Maps, vectors, sorted collections, queues and arrays.

(defn into
  "to with the items of from added, perhaps through a transducer."
  ([to from] (into* to from))
  ([to xform from] (let [items (transduce xform (completing conj! persistent!) (transient []) from)]
                     (if (vector? items) (into* to items) items)))
  ([to] to)
  ([] []))

(defn mapv
  "Like map, giving a vector."
  ([f coll] (vec (map* f coll)))
  ([f coll & colls] (vec (apply map f coll colls))))

(defn filterv "Like filter, giving a vector." [pred coll] (vec (filter* pred coll)))
(defn vector-of "A vector of the items. The type is ignored." [type & items] (vec items))

(defn update
  "m with the value at k replaced by (f value args...)."
  ([m k f] (assoc m k (f (get m k))))
  ([m k f x] (assoc m k (f (get m k) x)))
  ([m k f x & more] (assoc m k (apply f (get m k) x more))))

(defn assoc-in
  "m with the value at a path of keys set; missing levels become maps."
  [m [k & ks] v]
  (assoc m k (if ks (assoc-in (get m k) ks v) v)))

(defn update-in
  "m with the value at a path of keys replaced by (f value args...)."
  [m ks f & args]
  ((fn descend [m [k & ks]] (assoc m k (if ks (descend (get m k) ks) (apply f (get m k) args)))) m ks))

(defn reduce-kv
  "Reduces a map with (f result key value), or a vector with indexes for keys."
  [f init coll]
  (if (vector? coll)
    (reduce (fn [result i] (f result i (nth coll i))) init (range (count coll)))
    (reduce (fn [result entry] (f result (key entry) (val entry))) init coll)))

(defn update-vals
  "m with f applied to each value."
  [m f]
  (reduce-kv (fn [result k v] (assoc result k (f v))) (with-meta (if (vector? m) [] {}) (meta m)) m))

(defn update-keys
  "m with f applied to each key."
  [m f]
  (reduce-kv (fn [result k v] (assoc result (f k) v)) (with-meta {} (meta m)) m))

(defn merge
  "The maps joined; a later value for a key wins."
  [& maps]
  (when (some identity maps)
    (reduce #(conj (or %1 {}) %2) maps)))

(defn merge-with
  "The maps joined; values for the same key are combined with f."
  [f & maps]
  (when (some identity maps)
    (let [add (fn [m [k v]] (assoc m k (if (contains? m k) (f (get m k) v) v)))]
      (reduce #(reduce add (or %1 {}) %2) maps))))

(defn select-keys
  "A map of only those entries whose key is among ks."
  [m ks]
  (into* (with-meta {} (meta m)) (keep #(find m %) ks)))

(defn zipmap "A map from each of ks to the item of vs in the same place." [ks vs] (into* {} (map vector ks vs)))

(defn group-by
  "A map from each value of f to a vector of the items that gave it."
  [f coll]
  (persistent! (reduce (fn [groups x] (let [k (f x)] (assoc! groups k (conj (get groups k []) x))))
                       (transient {})
                       coll)))

(defn rseq
  "The items of a vector or sorted collection from last to first, or nil."
  [coll]
  (if (vector? coll)
    (seq (map* coll (range (dec (count coll)) -1 -1)))
    (sorted-seq coll false)))

(defn- within [sorted test bound]
  (let [order (or (sorted-comparator sorted) compare)]
    (fn [item]
      (let [k (if (map? sorted) (key item) item)
            answer (order k bound)]
        (test (cond (number? answer) answer answer -1 (order bound k) 1 :else 0) 0)))))

(defn- sorted-from [sorted ascending test bound]
  (seq (drop-while (complement (within sorted test bound)) (sorted-seq sorted ascending bound))))

(defn subseq
  "The items of a sorted collection whose keys pass the tests, each of which is <, <=, > or >=."
  ([sorted test k]
   (if (#{> >=} test) (sorted-from sorted true test k) (take-while (within sorted test k) sorted)))
  ([sorted start-test start end-test end]
   (some->> (sorted-from sorted true start-test start) (take-while (within sorted end-test end)))))

(defn rsubseq
  "Like subseq, from last to first."
  ([sorted test k]
   (if (#{< <=} test) (sorted-from sorted false test k) (take-while (within sorted test k) (rseq sorted))))
  ([sorted start-test start end-test end]
   (some->> (sorted-from sorted false end-test end) (take-while (within sorted start-test start)))))

(defn vary-meta "x with (f its-metadata args...) as its metadata." [x f & args] (with-meta x (apply f (meta x) args)))

;; `front` is a sequence that is nil only in an empty queue, and `rear` a vector of the newer items.
(defn- queue [front rear size]
  (reify* PersistentQueue
          {:seq (fn [_] (concat front rear))
           :count (fn [_] size)
           :peek (fn [_] (first front))
           :pop (fn [this]
                  (cond (nil? front) this
                        (next front) (queue (next front) rear (dec size))
                        :else (queue (seq rear) [] (dec size))))
           :cons (fn [_ x] (if front (queue front (conj rear x) (inc size)) (queue (list x) rear 1)))
           :empty (fn [_] PersistentQueue/EMPTY)}))

(defn- array-maker [zero convert]
  (fn ([size-or-items]
       (if (number? size-or-items) (filled-array size-or-items zero) (to-array (map convert size-or-items))))
    ([size init] (if (seqable? init)
                   (to-array (take size (concat (map convert init) (repeat zero))))
                   (filled-array size (convert init))))))

(def object-array "A mutable array, from a size or from items." (array-maker nil identity))
(def long-array "A mutable array of longs, from a size or from items." (array-maker 0 long))
(def int-array "A mutable array of integers, from a size or from items." (array-maker 0 int))
(def short-array "A mutable array of shorts, from a size or from items." (array-maker 0 short))
(def byte-array "A mutable array of bytes, from a size or from items." (array-maker 0 unchecked-byte))
(def double-array "A mutable array of doubles, from a size or from items." (array-maker 0.0 double))
(def float-array "A mutable array of floats, from a size or from items." (array-maker 0.0 float))
(def char-array "A mutable array of characters, from a size or from items." (array-maker \u0000 char))
(def boolean-array "A mutable array of booleans, from a size or from items." (array-maker false boolean))

(defn into-array
  "A mutable array of the items. The type is ignored."
  ([items] (to-array items))
  ([type items] (to-array items)))

(defn to-array-2d "A mutable array of arrays." [rows] (to-array (map to-array rows)))

(defn make-array
  "A mutable array, or nested arrays, of the given sizes."
  ([type size] (filled-array size (get {Long/TYPE 0 Double/TYPE 0.0 Boolean/TYPE false} type)))
  ([type size & sizes] (to-array (repeatedly size #(apply make-array type sizes)))))

(def aclone "A copy of an array." to-array)
(def aset-int "The same as aset." aset)
(def aset-long "The same as aset." aset)
(def aset-double "The same as aset." aset)
(def aset-float "The same as aset." aset)
(def aset-short "The same as aset." aset)
(def floats "The array as it is." identity)
(def shorts "The array as it is." identity)
(def aset-boolean "The same as aset." aset)
(def aset-char "The same as aset." aset)
(def aset-byte "The same as aset." aset)
(def ints "The array as it is." identity)
(def longs "The array as it is." identity)
(def doubles "The array as it is." identity)
(def chars "The array as it is." identity)
(def bytes "The array as it is." identity)
(def booleans "The array as it is." identity)

(defmacro areduce
  "Reduces over the indexes of an array: result starts as init, and becomes e for each index."
  [array index result init e]
  `(let [size# (alength ~array)]
     (loop [~index 0 ~result ~init] (if (< ~index size#) (recur (inc ~index) ~e) ~result))))

(defmacro amap
  "A copy of an array, named result, in which each index holds e."
  [array index result e]
  `(let [~result (aclone ~array)]
     (dotimes [~index (alength ~result)] (aset ~result ~index ~e))
     ~result))

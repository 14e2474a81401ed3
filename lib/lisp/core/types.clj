;; Protocols, records, types, hierarchies and multimethods.

(defn type "The :type in the metadata of x, else its class." [x] (or (:type (meta x)) (class x)))

(defn cast
  "x, if it is nil or of the class. Otherwise throws."
  [c x]
  (if (or (nil? x) (instance? c x))
    x
    (throw (ClassCastException. (str "Cannot cast " (pr-str (class x)) " to " (pr-str c))))))

(defn- in-this-ns [sym] (keyword (str *ns*) (name sym)))

(defn- protocol-function [protocol [method & more]]
  (let [arglists (filter vector? more)]
    (when (or (empty? arglists) (some empty? arglists))
      (throw (syntax-error (str "The method " method " of " protocol " must take at least one argument"))))
    `(defn ~method ~{:doc (first (filter string? more)) :arglists (list 'quote (apply list arglists))}
       ~@(for [arglist arglists
               :let [args (mapv (fn [_] (gensym "arg")) arglist)]]
           `(~args ((protocol-method ~(first args) ~(in-this-ns method) ~(str *ns* "/" protocol)) ~@args))))))

(defmacro defprotocol
  "Defines functions that dispatch on the class of their first argument: (defprotocol Name doc? (method [this ...]
  doc?) ...)."
  [name & specs]
  (let [signatures (filter seq? specs)]
    `(do (def ~(vary-meta name assoc :doc (when (string? (first specs)) (first specs)))
           {:key ~(in-this-ns name)
            :method-keys ~(into {} (for [[method] signatures] [(keyword method) (in-this-ns method)]))
            :extenders (atom [])})
         ~@(map #(protocol-function name %) signatures)
         '~name)))

;; A protocol's methods go under qualified keys, and its own key marks the class as implementing it.
(defn- protocol-methods [protocol methods]
  (when-not (:method-keys protocol)
    (throw (IllegalArgumentException. (str (pr-str protocol) " is not a protocol"))))
  (reduce-kv (fn [table method f]
               (assoc table (or (get-in protocol [:method-keys method])
                                (throw (IllegalArgumentException.
                                        (str (name method) " is no method of " (symbol (:key protocol))))))
                      f))
             {(:key protocol) true}
             methods))

(defn extend
  "Implements protocols for a class, or for nil: (extend Class Protocol {:method f} ...)."
  [c & protocols-and-methods]
  (doseq [[protocol methods] (partition 2 protocols-and-methods)]
    (class-methods c (protocol-methods protocol methods))
    (swap! (:extenders protocol) conj c)))

(defn satisfies? "Whether the protocol is implemented for x." [protocol x] (instance? protocol x))

(defn extends?
  "Whether the protocol is implemented for the class itself."
  [protocol c]
  (contains? (class-methods c) (:key protocol)))

(defn extenders
  "The classes to which the protocol has been extended."
  [protocol]
  (seq (distinct @(:extenders protocol))))

;; From (Name (method ...) (method ...) Other ...) to pairs of a name and its methods.
(defn- sections [specs]
  (when-let [[head & more] (seq specs)]
    (if (keyword? head)
      (sections (rest more))
      (cons [head (take-while seq? more)] (sections (drop-while seq? more))))))

;; The form of a map from each method's keyword to a function of all its arities.
(defn- method-map [methods rewrite]
  (update-vals (group-by #(keyword (name (first %))) methods)
               (fn [forms]
                 (cons `fn (map rewrite (mapcat (fn [[_ & tail]] (if (vector? (first tail)) [tail] tail)) forms))))))

(defmacro extend-type
  "Implements protocols for a class: (extend-type Class Protocol (method [this ...] body) ...)."
  [c & specs]
  `(extend ~c ~@(mapcat (fn [[protocol methods]] [protocol (method-map methods identity)]) (sections specs))))

(defmacro extend-protocol
  "Implements a protocol for several classes: (extend-protocol Protocol Class (method [this ...] body) ...)."
  [protocol & specs]
  `(do ~@(for [[c methods] (sections specs)] `(extend-type ~c ~protocol ~@methods))))

;; A method sees the fields as locals, and its recur leaves out `this`.
(defn- inline-methods [specs field-bindings]
  (let [rewrite (fn [[[this & params] & body]]
                  (let [self (gensym "this")
                        args (map (fn [_] (gensym "arg")) params)]
                    `([~self ~@args]
                      (let [~@(field-bindings self) ~this ~self]
                        (loop ~(vec (interleave params args)) ~@body)))))]
    (vec (for [[owner methods] (sections specs)] [owner (method-map methods rewrite)]))))

(defn- method-table [owners-and-methods]
  (let [given (apply merge {} (map second owners-and-methods))]
    (reduce (fn [table [owner methods]]
              (if (class? owner)
                table
                (merge table (protocol-methods owner (merge (select-keys given (keys (:method-keys owner))) methods)))))
            given
            owners-and-methods)))

(defmacro reify
  "An object that implements protocols and interfaces: (reify Protocol (method [this ...] body) ...)."
  [& specs]
  `(reify* (make-class ~(str *ns* "$reify") ~(mapv first (sections specs)) [])
           (method-table ~(inline-methods specs (constantly nil)))))

(defn- class-definition [name fields specs parents field-bindings more-definitions]
  (when-not (and (vector? fields) (every? symbol? fields))
    (throw (syntax-error (str "The fields of " name " must be a vector of symbols"))))
  (let [args (mapv #(with-meta % nil) fields)]
    `(do (def ~(vary-meta name assoc :class true)
           (make-class ~(str (namespace-munge *ns*) "." name)
                       [~@parents ~@(map first (sections specs))]
                       ~(mapv keyword fields)))
         (defn ~(symbol (str "->" name)) ~(str "A new " name ", from its fields in order.") ~args
           (construct ~name ~@args))
         ~@more-definitions
         (class-methods ~name (method-table ~(inline-methods specs field-bindings)))
         ~name)))

(defn- record-from-map [c m]
  (into (apply construct c (map #(get m %) (class-fields c))) m))

(defn- read-record [c form]
  (if (map? form) (record-from-map c form) (apply construct c form)))

(defmacro defrecord
  "Defines a kind of map with named fields, ->Name and map->Name: (defrecord Name [fields] Protocol (method [this ...]
  body) ...)."
  [name fields & specs]
  (class-definition name fields specs `[IRecord IPersistentMap java.util.Map IObj]
                    (fn [self] (mapcat (fn [field] [field (list (keyword field) self)]) fields))
                    [`(defn ~(symbol (str "map->" name)) ~(str "A new " name ", from a map.") [m#]
                        (record-from-map ~name m#))]))

(defn- field-binding [self index field]
  (if (some (or (meta field) {}) [:volatile-mutable :unsynchronized-mutable])
    [(with-meta field {:clojure.core/field index}) self]
    [field `(instance-field ~self ~index)]))

(defmacro deftype
  "Like defrecord, for an object that is no map. A field marked ^:volatile-mutable can be changed with set!."
  [name fields & specs]
  (class-definition name fields specs `[IType]
                    (fn [self] (apply concat (map-indexed #(field-binding self %1 %2) fields)))
                    nil))

(defn bases "The classes from which the class derives directly." [c] (seq (parents (make-hierarchy) c)))
(defn make-hierarchy "An empty hierarchy, for derive and isa?." [] {:parents {} :descendants {} :ancestors {}})
(def ^:private global-hierarchy (make-hierarchy))

(defn parents
  "The set of the tag's immediate parents, or nil."
  ([tag] (parents global-hierarchy tag))
  ([h tag] (let [inherited (when (class? tag) (supers tag))]
             (not-empty (into (get-in h [:parents tag] #{}) (remove (set (mapcat supers inherited)) inherited))))))

(defn ancestors
  "The set of the tag's parents, their parents and so on, or nil."
  ([tag] (ancestors global-hierarchy tag))
  ([h tag] (let [inherited (when (class? tag) (supers tag))]
             (not-empty (into (set inherited) (mapcat #(get-in h [:ancestors %]) (cons tag inherited)))))))

(defn descendants
  "The set of what derives from the tag, directly or not, or nil."
  ([tag] (descendants global-hierarchy tag))
  ([h tag] (not-empty (get-in h [:descendants tag]))))

(defn isa?
  "Whether child is parent or derives from it. Vectors are compared item by item."
  ([child parent] (isa? global-hierarchy child parent))
  ([h child parent]
   (or (= child parent)
       (contains? (ancestors h child) parent)
       (and (vector? child) (vector? parent) (= (count child) (count parent))
            (every? true? (map #(isa? h %1 %2) child parent))))))

(defn derive
  "Makes tag a child of parent, in the global hierarchy or in a new version of h."
  ([tag parent]
   (assert (and (namespace parent) (or (class? tag) (namespace tag))) "the global hierarchy takes only qualified names")
   (alter-var-root #'global-hierarchy derive tag parent)
   nil)
  ([h tag parent]
   (when (isa? h parent tag)
     (throw (Exception. (str "Cyclic derivation: " parent " has " tag " as ancestor"))))
   (let [above (conj (get-in h [:ancestors parent] #{}) parent)
         below (conj (get-in h [:descendants tag] #{}) tag)
         link (fn [relation from to] (reduce #(update %1 %2 (fnil into #{}) to) relation from))]
     (-> h
         (update :parents link [tag] [parent])
         (update :ancestors link below above)
         (update :descendants link above below)))))

(defn underive
  "Undoes derive."
  ([tag parent] (alter-var-root #'global-hierarchy underive tag parent) nil)
  ([h tag parent]
   (reduce (fn [h [child above]] (derive h child above))
           (make-hierarchy)
           (for [[child all] (:parents h) above all :when (not= [child above] [tag parent])] [child above]))))

(defn- most-specific-method [name {:keys [methods prefers]} h value default]
  (let [preferred? (fn [x y] (some (fn [[a bs]] (and (isa? h x a) (some #(isa? h y %) bs))) prefers))
        matching (filter #(isa? h value %) (keys methods))
        best (filter (fn [x] (every? #(or (isa? h x %) (preferred? x %)) matching)) matching)]
    (cond (empty? matching) (get methods default)
          (seq best) (get methods (first best))
          :else (throw (IllegalArgumentException.
                        (str "Multiple methods in multimethod '" name "' match dispatch value: " (pr-str value) " -> "
                             (clojure.string/join " and " (map pr-str matching)) ", and neither is preferred"))))))

(defn- multimethod [name dispatch {:keys [default hierarchy] :or {default :default hierarchy #'global-hierarchy}}]
  (let [table (atom {:methods {} :prefers {}})
        cache (method-cache)
        find-method (fn [value]
                      (or (get (:methods @table) value)
                          (cache @table @hierarchy value #(most-specific-method name @table @hierarchy value default))))
        method (fn [value]
                 (or (find-method value)
                     (throw (IllegalArgumentException. (str "No method in multimethod '" name "' for dispatch value: "
                                                            (if (nil? value) "null" value))))))]
    (reify* MultiFn {:table (fn [_] table)
                     :getMethod (fn [_ value] (find-method value))
                     :invoke (fn ([_ x] ((method (dispatch x)) x))
                               ([_ x y] ((method (dispatch x y)) x y))
                               ([_] ((method (dispatch))))
                               ([_ x y & more] (apply (method (apply dispatch x y more)) x y more)))})))

;; Remembers what `compute` gives for each value, until the table or the hierarchy changes.
(defn- method-cache []
  (let [state (volatile! nil)]
    (fn [table h value compute]
      (let [[old-table old-h old] @state
            known (if (and (identical? table old-table) (identical? h old-h)) old {})]
        (or (get known value)
            (let [found (compute)]
              (vreset! state [table h (assoc known value found)])
              found))))))

(defmacro defmulti
  "Defines a function that picks a method by (dispatch args...): (defmulti name doc? attributes? dispatch & options).
  Options: :default and :hierarchy."
  [name & more]
  (let [[doc more] (if (string? (first more)) [{:doc (first more)} (rest more)] [nil more])
        [attributes [dispatch & options]] (if (and (map? (first more)) (next more))
                                            [(first more) (rest more)]
                                            [nil more])
        named (vary-meta name merge doc attributes)]
    `(let [v# (def ~named)]
       (when-not (and (bound? v#) (instance? MultiFn @v#))
         (def ~named (multimethod ~(str name) ~dispatch (hash-map ~@options)))))))

(defn- change-table [multi f & args]
  (apply swap! (.table (cast MultiFn multi)) f args)
  multi)

(defmacro defmethod
  "Adds the method of a multimethod for a dispatch value."
  [multi value & tail]
  `(change-table ~multi assoc-in [:methods ~value] (fn ~@tail)))

(defn methods "A map from a multimethod's dispatch values to its functions." [multi] (:methods @(.table multi)))

(defn get-method
  "The function that a multimethod would use for a dispatch value, or nil."
  [multi value]
  (.getMethod multi value))

(defn remove-method
  "Removes the method for a dispatch value."
  [multi value]
  (change-table multi update :methods dissoc value))

(defn remove-all-methods
  "Removes all of a multimethod's methods."
  [multi]
  (change-table multi assoc :methods {} :prefers {}))

(defn prefer-method
  "Settles a conflict between two dispatch values in favour of x."
  [multi x y]
  (change-table multi update-in [:prefers x] (fnil conj #{}) y))

(defn prefers "A map from each preferred dispatch value to those that it beats." [multi] (:prefers @(.table multi)))

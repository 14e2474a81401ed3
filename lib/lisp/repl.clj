;; Finding out what there is. Everything here gives data and prints nothing.
(ns clojure.repl)

(def ^:private special-forms
  '{def [([name] [name value] [name doc value]) "Makes a var in the current namespace, and sets it."]
    if [([test then] [test then else]) "Gives then if test is neither nil nor false, otherwise else or nil."]
    do [([& forms]) "Evaluates the forms in order, and gives the last."]
    quote [([form]) "The form, unevaluated; also written 'form."]
    var [([name]) "The var itself rather than its value; also written #'name."]
    recur [([& values]) "Goes back to the start of the enclosing loop or function with new values."]
    throw [([exception]) "Throws an exception, such as one from ex-info."]
    try [([& body-and-clauses]) "Evaluates body, with (catch Class name ...) and (finally ...) clauses after it."]
    catch [([class name & body]) "A clause of try that handles exceptions of a class."]
    finally [([& body]) "The last clause of try, which runs however it ends."]
    set! [([name value]) "Sets a bound dynamic var, or a mutable field of a deftype."]
    new [([class & args]) "A new record, type or exception; also written (Class. args...)."]
    . [([object member & args]) "Calls a method or reads a field; also written (.member object args...)."]})

(defn- public-vars []
  (for [ns (all-ns)
        :when (not= 'warrant.java (ns-name ns))
        v (vals (if (= ns *ns*) (ns-interns ns) (ns-publics ns)))
        :when (bound? v)]
    v))

(defn- matcher [term]
  (if (instance? Pattern term)
    #(re-find term %)
    (let [part (str/lower-case (if (ident? term) (symbol term) term))]
      #(str/includes? (str/lower-case %) part))))

(defn apropos
  "The sorted, qualified names that contain a string or match a pattern; without one, every name."
  ([] (apropos ""))
  ([term]
   (let [matches? (matcher term)
         qualified? (str/includes? (str term) "/")
         found? (fn [sym] (or (matches? (name sym))
                              (and (or qualified? (= (str term) (namespace sym))) (matches? (str sym)))))]
     (vec (sort (filter found? (concat (keys special-forms) (map symbol (public-vars)))))))))

(defn- var-doc [v]
  (let [{:keys [arglists doc macro dynamic]} (meta v)]
    (cond-> {:name (symbol v) :arglists arglists :doc doc}
      macro (assoc :macro true)
      dynamic (assoc :dynamic true))))

(defn- doc-of [x]
  (let [sym (if (or (string? x) (keyword? x)) (symbol x) x)
        found (if (symbol? sym) (resolve sym) sym)]
    (cond (special-forms sym) (let [[arglists doc] (special-forms sym)]
                                {:name sym :arglists arglists :doc doc :special-form true})
          (var? found) (var-doc found)
          (and (symbol? sym) (find-ns sym)) {:name sym :namespace true :names (dir-fn sym)})))

(defmacro doc
  "A map with the :name, :arglists and :doc of a name, which may be quoted or a string; nil if there is none."
  [name]
  (if (and (symbol? name) (not (contains? &env name))) `(doc-of '~name) `(doc-of ~name)))

(defn find-doc
  "What doc gives for each name whose documentation contains a string or matches a pattern."
  [term]
  (let [matches? (matcher term)]
    (vec (sort-by :name (filter #(matches? (str (:name %) " " (:doc %))) (map var-doc (public-vars)))))))

(defn dir-fn
  "The sorted public names of a namespace or alias."
  [ns]
  (vec (sort (keys (ns-publics (get (ns-aliases *ns*) ns ns))))))

(defmacro dir "The sorted public names of a namespace or alias, unquoted." [ns] `(dir-fn '~ns))

(defn source-fn
  "The text of a library definition that is written in Lisp, or nil."
  [sym]
  (some-> (resolve sym) library-source))

(defmacro source "The text of a library definition that is written in Lisp, or nil." [name] `(source-fn '~name))

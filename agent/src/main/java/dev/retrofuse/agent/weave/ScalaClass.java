package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.weave.Outline.Origin;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the compilers of Scala 2 and 3 turn source into methods. */
final class ScalaClass {
    /** Default arguments, lambdas, initialisers, and the accessors of traits, inner classes and patterns. */
    private static final Pattern GENERATED_NAME = Pattern.compile(
            "\\$(default\\$\\d+$|anonfun\\$|init\\$|lzycompute|lzyINIT|access\\$\\d|\\$super\\$|\\$outer$|_setter_\\$)"
                    + "|^(equals|hashCode)\\$extension$|^inline\\$|.\\$$");

    /** A private name that is expanded by its class's, a value class's method, or a specialised one. */
    private static final Pattern DECORATED =
            Pattern.compile("(?:.+?\\$\\$(?=[^$]))?(.+?)(\\$extension\\d*|\\$m[A-Z]*c[A-Z]*\\$sp)?");

    private static final Pattern OF_CASE_CLASS = Pattern.compile(
            "product(Arity|Element|ElementName|ElementNames|Iterator|Prefix)|canEqual|_\\d+|ordinal|unapply(Seq)?|fromProduct");

    /** What a case class, its companion or a function inherits without anybody's asking. */
    private static final Pattern SUPPORT_TYPE =
            Pattern.compile("scala\\.(Product\\d*|Equals|(runtime\\.Abstract)?Function\\d+|deriving\\.Mirror.*)");

    /** How a name spells each of {@link #OPERATORS} on the JVM, after a dollar sign. Other symbols are given by number. */
    private static final List<String> OPERATOR_CODES = Arrays.asList(
            "tilde eq less greater bang hash percent up amp bar times div plus minus colon bslash qmark at".split(" "));

    private static final String OPERATORS = "~=<>!#%^&|*/+-:\\?@";
    private static final Pattern CODE = Pattern.compile("\\$(u[0-9A-F]{4}|" + String.join("|", OPERATOR_CODES) + ")");

    private final Outline outline;
    private final Set<String> fields;

    /** Whether it is a case class, or may be the companion of one. */
    private final boolean ofCaseClass;

    private ScalaClass(Outline outline, Set<String> fields) {
        this.outline = outline;
        this.fields = fields;
        boolean found = false;
        for (Outline.Method method : outline.methods) {
            found |= method.name.equals("productArity");
        }
        for (String supertype : outline.supertypes) {
            found |= outline.companionOf != null
                    && (supertype.endsWith(".Serializable") || supertype.startsWith("scala.deriving."));
        }
        this.ofCaseClass = found;
    }

    static void mark(Outline outline, List<MethodBody> bodies, Set<String> fields) {
        if (outline.name.endsWith("$")) {
            outline.companionOf = outline.name.substring(0, outline.name.length() - 1);
        } else {
            outline.companion = outline.name + "$";
        }
        ScalaClass compiled = new ScalaClass(outline, fields);
        for (MethodBody body : bodies) {
            Outline.Method method = body.method;
            boolean generatedName = GENERATED_NAME.matcher(method.name).find();
            Matcher decorated = DECORATED.matcher(method.name);
            if (!generatedName && decorated.matches()) {
                method.sourceName = decode(decorated.group(1));
                method.takesReceiver = method.name.contains("$extension") && body.parameterCount() > 0;
                // A private method that an inner class calls is made public, and is no more a wildcard's for that.
                generatedName = decorated.start(1) > 0;
            }
            method.sourceTypes = SourceLanguage.sourceTypes(method);
            method.origin = compiled.originOf(body, generatedName);
        }
    }

    /** {@code $plus$plus} is {@code ++}. */
    private static String decode(String name) {
        StringBuilder decoded = new StringBuilder();
        int from = 0;
        for (Matcher code = CODE.matcher(name); code.find(); from = code.end()) {
            int operator = OPERATOR_CODES.indexOf(code.group(1));
            decoded.append(name, from, code.start())
                    .append(
                            operator >= 0
                                    ? OPERATORS.charAt(operator)
                                    : (char) Integer.parseInt(code.group(1).substring(1), 16));
        }
        return decoded.append(name, from, name.length()).toString();
    }

    private Origin originOf(MethodBody body, boolean generatedName) {
        Outline.Method method = body.method;
        boolean isStatic = Modifier.isStatic(method.access);
        if (body.calls(outline.companion, isStatic ? method.name : method.name + "$extension")) {
            return Origin.FORWARDER;
        }
        if (generatedName || isAccessor(body) || isOfCaseClass(body) || isSupport(body)) {
            return Origin.GENERATED;
        }
        // Up to Scala 2.11.
        return isStatic && outline.name.endsWith("$class") ? Origin.INTERFACE_BODY : Origin.WRITTEN;
    }

    /** Of a {@code val} or {@code var}: no {@code def} can share a field's name. A lazy one runs its author's code. */
    private boolean isAccessor(MethodBody body) {
        String name = body.method.name;
        boolean sets = name.endsWith("_$eq");
        return body.calls.isEmpty()
                && body.parameterCount() == (sets ? 1 : 0)
                && fields.contains(sets ? name.substring(0, name.length() - "_$eq".length()) : name);
    }

    /** A person may write any of these too, so the code must also be no more than the compiler's would be. */
    private boolean isOfCaseClass(MethodBody body) {
        String caseClass = outline.companionOf == null ? outline.name : outline.companionOf;
        String name = body.method.sourceName;
        if (!ofCaseClass || Modifier.isAbstract(body.method.access)) {
            return false;
        }
        if (name.equals("copy") || name.equals("apply")) {
            return body.calls.size() == 1 && body.calls(caseClass, "<init>");
        }
        for (String call : body.calls) {
            if (!call.startsWith("scala.") && !call.startsWith("java.lang.") && !call.startsWith(caseClass + "#")) {
                return false;
            }
        }
        return OF_CASE_CLASS.matcher(name).matches();
    }

    /** In such a type, or a class's forwarder to it. A function's {@code apply} is the author's to write. */
    private boolean isSupport(MethodBody body) {
        if (SUPPORT_TYPE.matcher(outline.name).matches()) {
            return !body.method.name.equals("apply");
        }
        String call = body.calls.size() == 1 ? body.calls.get(0) : "";
        return call.endsWith("#" + body.method.name + "$")
                && SUPPORT_TYPE.matcher(call.substring(0, call.indexOf('#'))).matches();
    }
}

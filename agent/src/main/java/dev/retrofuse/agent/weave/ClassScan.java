package dev.retrofuse.agent.weave;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A quick look at a raw class file. Every class that the app loads gets one, so it reads only the tables that it needs,
 * and makes strings only of what might match.
 */
final class ClassScan {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int INVOKE_DYNAMIC = 18;

    /** The size of each kind of constant, tag included, by tag. */
    private static final byte[] SIZES = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};

    private final byte[] bytes;
    private final int[] constants;
    private final int header;
    private boolean hasInvokeDynamic;

    ClassScan(byte[] bytes) {
        this.bytes = bytes;
        constants = new int[u2(8)];
        int at = 10;
        for (int index = 1; index < constants.length; index++) {
            constants[index] = at;
            int tag = bytes[at];
            at += SIZES[tag] + (tag == UTF8 ? u2(at + 1) : 0);
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
            hasInvokeDynamic |= tag == INVOKE_DYNAMIC;
        }
        header = at;
    }

    String className() {
        return className(u2(header + 2));
    }

    /** Whether the superclass, or an interface that the class itself lists, passes the test. */
    boolean extendsAny(Predicate<String> className) {
        int interfaces = u2(header + 6);
        for (int i = -1; i < interfaces; i++) {
            int type = u2(i < 0 ? header + 4 : header + 8 + 2 * i);
            if (type != 0 && className.test(className(type))) {
                return true;
            }
        }
        return false;
    }

    boolean declaresAny(MethodNames wanted) {
        return declaresAny(wanted, null);
    }

    /** @param test a further one for each method of a wanted name, given that name and its descriptor */
    boolean declaresAny(MethodNames wanted, @Nullable BiPredicate<String, String> test) {
        int at = header + 8 + 2 * u2(header + 6);
        int fields = u2(at);
        at += 2;
        for (; fields > 0; fields--) {
            at = afterMember(at);
        }
        int methods = u2(at);
        at += 2;
        for (; methods > 0; methods--, at = afterMember(at)) {
            if (isWanted(u2(at + 2), wanted) && (test == null || test.test(text(u2(at + 2)), text(u2(at + 4))))) {
                return true;
            }
        }
        return false;
    }

    /** The interfaces that this class makes lambdas of, where their method has a wanted name. */
    List<String> lambdaTypes(MethodNames wanted) {
        List<String> types = new ArrayList<>(0);
        for (int index = 1; hasInvokeDynamic && index < constants.length; index++) {
            if (constants[index] != 0 && bytes[constants[index]] == INVOKE_DYNAMIC) {
                int nameAndType = constants[u2(constants[index] + 3)];
                String descriptor = isWanted(u2(nameAndType + 1), wanted) ? text(u2(nameAndType + 3)) : "";
                int returned = descriptor.indexOf(")L");
                if (returned >= 0) {
                    types.add(descriptor
                            .substring(returned + 2, descriptor.length() - 1)
                            .replace('/', '.'));
                }
            }
        }
        return types;
    }

    private boolean isWanted(int name, MethodNames wanted) {
        int at = constants[name];
        return wanted.mightMatch(bytes, at + 3, u2(at + 1)) && wanted.matches(text(name));
    }

    private int afterMember(int start) {
        int at = start + 8;
        for (int attributes = u2(start + 6); attributes > 0; attributes--) {
            at += 6 + ((u2(at + 2) << 16) | u2(at + 4));
        }
        return at;
    }

    private String className(int index) {
        return text(u2(constants[index] + 1)).replace('/', '.');
    }

    private String text(int index) {
        return new String(bytes, constants[index] + 3, u2(constants[index] + 1), UTF_8);
    }

    private int u2(int at) {
        return ((bytes[at] & 0xFF) << 8) | (bytes[at + 1] & 0xFF);
    }
}

package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.jvm.Log;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * The declarations in a class's {@code kotlin.Metadata} annotation, which alone has their names as the source spells
 * them. The library that reads it needs Kotlin's runtime, so the few fields that matter are read here.
 */
final class KotlinMetadata extends AnnotationVisitor {
    private static final int KIND_CLASS = 1;
    private static final int KIND_FILE = 2;
    private static final int KIND_PART_OF_FILE = 5;

    // Field numbers, by message.
    private static final int CLASS_FLAGS = 1;
    private static final int CLASS_COMPANION = 4;
    private static final int CLASS_FUNCTION = 9;
    private static final int CLASS_PROPERTY = 10;
    private static final int FILE_FUNCTION = 3;
    private static final int FILE_PROPERTY = 4;
    private static final int FUNCTION_NAME = 2;
    private static final int FUNCTION_RECEIVER = 5;
    private static final int FUNCTION_PARAMETER = 6;
    private static final int FUNCTION_FLAGS = 9;
    private static final int PARAMETER_TYPE = 3;
    private static final int TYPE_CLASS = 6;
    private static final int PROPERTY_GETTER_FLAGS = 7;
    private static final int PROPERTY_SETTER_FLAGS = 8;
    private static final int JVM_SIGNATURE = 100;
    private static final int SIGNATURE_GETTER = 3;
    private static final int SIGNATURE_SETTER = 4;
    private static final int SIGNATURE_NAME = 1;
    private static final int SIGNATURE_DESCRIPTOR = 2;

    // In flags. The bits from the sixth on say what kind of class or member it is.
    private static final int KIND_SHIFT = 6;
    private static final int COMPANION_OBJECT = 6;
    private static final int SYNTHESIZED = 3;
    private static final int ACCESSOR_HAS_BODY = 1 << 6;
    private static final int INLINE = 1 << 10;

    /** Functions, and the accessors of properties. */
    final List<Declaration> declarations = new ArrayList<>();

    boolean isCompanion;

    /** The simple name of this class's companion object; empty if it has none. */
    String companionName = "";

    private final List<String> data = new ArrayList<>();
    private final List<String> strings = new ArrayList<>();
    private int kind = KIND_CLASS;

    KotlinMetadata() {
        super(OpenedClassReader.ASM_API);
    }

    @Override
    public void visit(@Nullable String name, Object value) {
        if ("k".equals(name) && value instanceof Integer) {
            kind = (Integer) value;
        }
    }

    @Override
    public @Nullable AnnotationVisitor visitArray(String name) {
        List<String> items = name.equals("d1") ? data : name.equals("d2") ? strings : new ArrayList<>();
        return new AnnotationVisitor(api) {
            @Override
            public void visit(@Nullable String unnamed, Object value) {
                items.add(value.toString());
            }
        };
    }

    @Override
    public void visitEnd() {
        String bytes = String.join("", data);
        try {
            // A first character of zero marks the one encoding that compilers write.
            if (bytes.startsWith("\0") && (kind == KIND_CLASS || kind == KIND_FILE || kind == KIND_PART_OF_FILE)) {
                read(new ProtoMessage(bytes.substring(1)).afterDelimited());
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException mangledByAnObfuscator) {
            Log.debug("unreadable Kotlin metadata: " + mangledByAnObfuscator);
            declarations.clear();
        }
    }

    private void read(ProtoMessage container) {
        boolean isClass = kind == KIND_CLASS;
        if (isClass) {
            isCompanion = ((container.number(CLASS_FLAGS, 0) >> KIND_SHIFT) & 7) == COMPANION_OBJECT;
            companionName = string(container, CLASS_COMPANION);
        }
        for (ProtoMessage function : container.messages(isClass ? CLASS_FUNCTION : FILE_FUNCTION)) {
            readFunction(function);
        }
        for (ProtoMessage property : container.messages(isClass ? CLASS_PROPERTY : FILE_PROPERTY)) {
            readAccessor(property, SIGNATURE_GETTER, PROPERTY_GETTER_FLAGS);
            readAccessor(property, SIGNATURE_SETTER, PROPERTY_SETTER_FLAGS);
        }
    }

    private void readFunction(ProtoMessage function) {
        int flags = function.number(FUNCTION_FLAGS, 0);
        Declaration declared = declare(string(function, FUNCTION_NAME), function.message(JVM_SIGNATURE));
        declared.generated = ((flags >> KIND_SHIFT) & 3) == SYNTHESIZED;
        declared.inline = (flags & INLINE) != 0;
        for (ProtoMessage receiver : function.messages(FUNCTION_RECEIVER)) {
            declared.parameterClasses.add(className(receiver));
        }
        for (ProtoMessage parameter : function.messages(FUNCTION_PARAMETER)) {
            declared.parameterClasses.add(className(parameter.message(PARAMETER_TYPE)));
        }
    }

    private void readAccessor(ProtoMessage property, int signatureField, int flagsField) {
        ProtoMessage signatures = property.message(JVM_SIGNATURE);
        ProtoMessage signature = signatures == null ? null : signatures.message(signatureField);
        if (signature != null) {
            Declaration declared = declare("", signature);
            declared.generated = (property.number(flagsField, 0) & ACCESSOR_HAS_BODY) == 0;
        }
    }

    private Declaration declare(String name, @Nullable ProtoMessage signature) {
        String jvmName = string(signature, SIGNATURE_NAME);
        Declaration declared =
                new Declaration(name, jvmName.isEmpty() ? name : jvmName, string(signature, SIGNATURE_DESCRIPTOR));
        declarations.add(declared);
        return declared;
    }

    /** Empty for Kotlin's own types and for type parameters. */
    private String className(@Nullable ProtoMessage type) {
        String descriptor = string(type, TYPE_CLASS);
        return descriptor.endsWith(";")
                ? descriptor.substring(1, descriptor.length() - 1).replace('/', '.')
                : "";
    }

    private String string(@Nullable ProtoMessage message, int field) {
        int index = message == null ? -1 : message.number(field, -1);
        return index < 0 ? "" : strings.get(index);
    }

    static final class Declaration {
        /** Empty for an accessor. */
        final String name;

        final String jvmName;

        /** Empty where it follows from the declared types. */
        final String descriptor;

        /** An extension's receiver first. */
        final List<String> parameterClasses = new ArrayList<>();

        boolean generated;
        boolean inline;

        Declaration(String name, String jvmName, String descriptor) {
            this.name = name;
            this.jvmName = jvmName;
            this.descriptor = descriptor;
        }
    }
}

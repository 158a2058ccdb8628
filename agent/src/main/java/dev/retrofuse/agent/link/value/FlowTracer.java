package dev.retrofuse.agent.link.value;

import static dev.retrofuse.agent.link.value.Operand.COMPUTED;
import static dev.retrofuse.agent.link.value.Operand.CONSTANT;
import static dev.retrofuse.agent.link.value.Operand.THIS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** Fills in a {@link ConstructorFlow} by one pass over the code. It throws at an instruction that it cannot follow. */
final class FlowTracer extends MethodVisitor implements Opcodes {
    /** Methods whose result has the content of their first argument or receiver. */
    private static final Pattern COPIES =
            Pattern.compile("requireNonNull(Else)?|checkNotNull|notNull|copyOf|clone|unmodifiable\\w+");

    private static final Pattern REFUSES_NULL = Pattern.compile(
            "requireNonNull|checkNotNull\\w*|checkParameterIsNotNull|not(Null|Empty|Blank)|copyOf|unmodifiable\\w+|addAll|putAll");

    private final Class<?> owner;
    private final ConstructorFlow flow;
    private final Map<Integer, Integer> parameterInSlot = new HashMap<>();
    private final Map<Integer, Operand> locals = new HashMap<>();
    private final Map<Label, List<Operand>> jumpsAhead = new HashMap<>();
    private final List<Label> passed = new ArrayList<>();
    private List<Operand> stack = new ArrayList<>();
    private boolean reachable = true;

    /** The parameter whose being null or zero leads to the code being read, as in {@code if (name == null) throw}. */
    private int unset = CONSTANT;

    private final Map<Label, Integer> unsetAt = new HashMap<>();

    FlowTracer(Class<?> owner, String descriptor, ConstructorFlow flow) {
        super(OpenedClassReader.ASM_API);
        this.owner = owner;
        this.flow = flow;
        locals.put(0, new Operand(THIS));
        int slot = 1;
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            locals.put(slot, new Operand(parameterInSlot.size()));
            parameterInSlot.put(slot, parameterInSlot.size());
            slot += parameter.getSize();
        }
    }

    @Override
    public void visitLocalVariable(String name, String type, @Nullable String generic, Label from, Label to, int slot) {
        Integer parameter = parameterInSlot.get(slot);
        if (parameter != null) {
            flow.names.putIfAbsent(parameter, name);
        }
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        if (opcode >= ISTORE) {
            Operand before = locals.get(slot);
            locals.put(slot, before == null || jumpsAhead.isEmpty() ? pop() : Operand.either(before, pop()));
        } else {
            Operand loaded = locals.getOrDefault(slot, new Operand(COMPUTED));
            flow.uses.merge(loaded.source, 1, Integer::sum);
            stack.add(loaded);
        }
    }

    @Override
    public void visitIincInsn(int slot, int increment) {
        locals.put(slot, new Operand(COMPUTED));
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == DUP) {
            stack.add(stack.get(stack.size() - 1));
        } else if (opcode == DUP_X1) {
            stack.add(stack.size() - 2, stack.get(stack.size() - 1));
        } else if (opcode == POP || opcode == POP2) {
            pop();
        } else if (opcode == RETURN || opcode == ATHROW) {
            if (opcode == ATHROW && unset >= 0) {
                flow.required.add(unset);
            }
            reachable = false;
        } else if (opcode >= ACONST_NULL && opcode <= DCONST_1) {
            compute(0);
        } else if (opcode >= IASTORE && opcode <= SASTORE) {
            Operand item = pop();
            pop();
            absorb(pop(), item.source == CONSTANT ? CONSTANT : COMPUTED);
        } else if ((opcode >= INEG && opcode <= DNEG) || (opcode >= I2L && opcode <= I2S) || opcode == ARRAYLENGTH) {
            compute(1);
        } else if ((opcode >= IALOAD && opcode <= SALOAD) || (opcode >= IADD && opcode <= DCMPG)) {
            compute(2);
        } else if (opcode != NOP) {
            throw new UnsupportedOperationException("opcode " + opcode);
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        compute(opcode == NEWARRAY ? 1 : 0);
    }

    @Override
    public void visitLdcInsn(Object constant) {
        compute(0);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode != CHECKCAST) {
            compute(opcode == NEW ? 0 : 1);
        }
    }

    @Override
    public void visitMultiANewArrayInsn(String type, int dimensions) {
        compute(dimensions);
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... constants) {
        compute(Type.getArgumentCount(type));
    }

    @Override
    public void visitFieldInsn(int opcode, String type, String name, String descriptor) {
        if (opcode == GETSTATIC) {
            compute(0);
        } else if (opcode == GETFIELD) {
            Operand holder = pop();
            refusesNull(holder);
            Operand content = new Operand(holder.source == CONSTANT ? CONSTANT : COMPUTED);
            if (holder.source == THIS) {
                content.field = name;
                flow.inputs.add(name);
            }
            stack.add(content);
        } else {
            Operand stored = pop();
            if (opcode == PUTFIELD && pop().source == THIS) {
                assign(name, stored.source);
            }
        }
    }

    @Override
    public void visitMethodInsn(int opcode, String type, String name, String descriptor, boolean onInterface) {
        int count = Type.getArgumentCount(descriptor) + (opcode == INVOKESTATIC ? 0 : 1);
        List<Operand> given = new ArrayList<>(stack.subList(stack.size() - count, stack.size()));
        compute(count);
        Operand result = pop();
        Operand first = count == 0 ? result : given.get(0);
        Operand last = count == 0 ? result : given.get(count - 1);
        if (name.equals("<init>") && first.source == THIS) {
            boolean own = type.equals(Type.getInternalName(owner));
            inherit(ConstructorFlow.of(own ? owner : owner.getSuperclass(), descriptor), given.subList(1, count));
            return;
        }
        flow.incomplete |= given.stream().anyMatch(value -> value.source == THIS);
        boolean copiesCollection =
                count == 2 && type.startsWith("java/util/") && descriptor.matches("\\(Ljava/util/(Collection|Map);.*");
        if (opcode != INVOKESTATIC || REFUSES_NULL.matcher(name).matches()) {
            refusesNull(copiesCollection ? last : first);
        }
        if (name.equals("<init>")) {
            first.source = copiesCollection ? last.source : result.source;
        } else if (first.source == THIS && count == 2 && name.matches("set[A-Z].*")) {
            assign(Character.toLowerCase(name.charAt(3)) + name.substring(4), last.source);
        } else if (opcode != INVOKESTATIC && given.stream().skip(1).anyMatch(value -> value.source != CONSTANT)) {
            absorb(first, copiesCollection && name.endsWith("All") ? last.source : COMPUTED);
        }
        if (Type.getReturnType(descriptor).getSort() != Type.VOID) {
            flow.readsAnyField |= first.source == THIS && !name.matches("getClass|set[A-Z].*");
            boolean boxes = name.equals("valueOf")
                    && type.startsWith("java/lang/")
                    && descriptor.charAt(2) == ')'
                    && !type.endsWith("String");
            stack.add(boxes || COPIES.matcher(name).matches() ? first : result);
        }
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
        unset = CONSTANT;
        if (opcode != GOTO) {
            Operand tested = pop();
            if (opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE) {
                pop();
            } else if (jumpsAhead.isEmpty() && !tested.hasDefault) {
                if (opcode == IFNULL || opcode == IFEQ || opcode == IFLE || opcode == IFGE) {
                    unsetAt.put(label, tested.source);
                } else {
                    unset = tested.source;
                }
            }
        }
        jumpTo(label);
        reachable = opcode != GOTO;
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... labels) {
        visitLookupSwitchInsn(otherwise, new int[0], labels);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
        pop();
        jumpTo(otherwise);
        for (Label label : labels) {
            jumpTo(label);
        }
        reachable = false;
    }

    @Override
    public void visitTryCatchBlock(Label from, Label to, Label handler, @Nullable String type) {
        compute(0);
        jumpTo(handler);
        pop();
    }

    @Override
    public void visitLabel(Label label) {
        if (reachable && jumpsAhead.containsKey(label)) {
            jumpTo(label);
        }
        passed.add(label);
        List<Operand> arriving = jumpsAhead.remove(label);
        if (arriving != null) {
            stack = arriving;
            reachable = true;
            unset = unsetAt.getOrDefault(label, CONSTANT);
        }
    }

    private void jumpTo(Label label) {
        if (!passed.contains(label)) {
            List<Operand> merged = jumpsAhead.computeIfAbsent(label, first -> new ArrayList<>(stack));
            for (int i = 0; i < merged.size(); i++) {
                merged.set(i, Operand.either(merged.get(i), stack.get(i)));
            }
        }
    }

    private void inherit(ConstructorFlow called, List<Operand> arguments) {
        flow.include(called);
        called.copied.forEach((field, parameter) -> assign(field, arguments.get(parameter).source));
        called.required.forEach(parameter -> refusesNull(arguments.get(parameter)));
    }

    private void assign(String field, int source) {
        flow.assigned.add(field);
        if (source >= 0) {
            flow.copied.put(field, source);
        } else if (source != CONSTANT) {
            flow.copied.remove(field);
            flow.computed.add(field);
        }
    }

    /** Notes that a value from this source has been put into the container. */
    private void absorb(Operand container, int source) {
        if (container.field != null) {
            assign(container.field, source);
        } else if (container.source == CONSTANT) {
            container.source = source;
        }
    }

    private void refusesNull(Operand value) {
        if (value.source >= 0 && !value.hasDefault && jumpsAhead.isEmpty()) {
            flow.required.add(value.source);
        }
    }

    private void compute(int operands) {
        boolean constant = true;
        for (int i = 0; i < operands; i++) {
            constant &= pop().source == CONSTANT;
        }
        stack.add(new Operand(constant ? CONSTANT : COMPUTED));
    }

    private Operand pop() {
        return stack.remove(stack.size() - 1);
    }
}

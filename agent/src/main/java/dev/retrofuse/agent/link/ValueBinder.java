package dev.retrofuse.agent.link;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.VisibilityChecker;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.module.SimpleValueInstantiators;
import com.fasterxml.jackson.databind.type.TypeBindings;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.retrofuse.agent.config.Spelling;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Internals;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds a constant with Jackson. Each has its own mapper and type cache, since shared ones would pin the app's loader. */
final class ValueBinder {
    private final String json;
    private final ObjectMapper mapper;
    private final JavaType type;

    ValueBinder(String json, Target target) {
        this.json = json;
        SimpleModule withoutConstructors = new SimpleModule();
        withoutConstructors.setValueInstantiators(new WithoutConstructor());
        mapper = JsonMapper.builder()
                .typeFactory(TypeFactory.defaultInstance().withCache(new LRUMap<>(16, 200)))
                .annotationIntrospector(new OpensPackages())
                // Reading an annotation initialises the enums that it names, which check must not do.
                .configure(MapperFeature.USE_ANNOTATIONS, target.live)
                .addModules(new Jdk8Module(), new JavaTimeModule(), withoutConstructors)
                .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                .enable(
                        DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
                        DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .build();
        TypeFactory types = mapper.getTypeFactory();
        JavaType declaring = types.constructType(target.subject).findSuperType(target.returned.declaredBy);
        JavaType value = types.resolveMemberType(
                target.returned.value(), declaring == null ? TypeBindings.emptyBindings() : declaring.getBindings());
        type = target.returned.isFlux() ? types.constructCollectionType(List.class, value) : value;
    }

    /** @throws Unfit if the value does not fit the type */
    @Nullable
    Object bind() {
        try {
            return mapper.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw unfit(e.getOriginalMessage());
        } catch (IllegalArgumentException e) {
            throw unfit(e.getMessage());
        }
    }

    /** Binds in full if only the JDK's types take part. Otherwise, looks only at the names of the properties. */
    void checkWithoutRunningTheApp() {
        if (isAllJdk(type)) {
            bind();
            return;
        }
        try {
            JsonNode given = mapper.readTree(json);
            if (given.isObject() && !type.isContainerType() && !type.isReferenceType() && !type.isEnumType()) {
                List<String> known = mapper.getDeserializationConfig().introspect(type).findProperties().stream()
                        .map(BeanPropertyDefinition::getName)
                        .collect(Collectors.toList());
                given.fieldNames().forEachRemaining(name -> {
                    if (!known.contains(name)) {
                        throw unfit("it has no property \"" + name + "\"" + Spelling.suggestion(name, known));
                    }
                });
            }
        } catch (JsonProcessingException e) {
            throw unfit(e.getOriginalMessage());
        }
    }

    private Unfit unfit(@Nullable String why) {
        return new Unfit("expected a value of type " + type.toCanonical() + "; found " + json + ": " + why);
    }

    private static boolean isAllJdk(JavaType type) {
        return (type.isArrayType() ? isAllJdk(type.getContentType()) : Target.isJdk(type.getRawClass()))
                && type.getBindings().getTypeParameters().stream().allMatch(ValueBinder::isAllJdk);
    }

    /** Jackson asks this about each class before it reaches in, which is the moment to open a named module's package. */
    private static final class OpensPackages extends NopAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public VisibilityChecker<?> findAutoDetectVisibility(AnnotatedClass type, VisibilityChecker<?> checker) {
            try {
                for (Class<?> supertype : ClassFiles.supertypes(type.getRawType())) {
                    if (!Target.isJdk(supertype)) {
                        Internals.open(supertype);
                    }
                }
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("cannot open " + type.getName(), e);
            }
            return checker;
        }
    }

    /** An app that cannot be rebuilt cannot be given a no-argument constructor, so such a class just gets its fields set. */
    private static final class WithoutConstructor extends SimpleValueInstantiators {
        private static final long serialVersionUID = 1L;

        @Override
        public ValueInstantiator findValueInstantiator(
                DeserializationConfig config, BeanDescription bean, ValueInstantiator usual) {
            Class<?> type = bean.getBeanClass();
            if (usual.canCreateUsingDefault()
                    || usual.canCreateFromObjectWith()
                    || !bean.getType().isConcrete()
                    || Target.isJdk(type)) {
                return usual;
            }
            return new ValueInstantiator.Delegating(usual) {
                private static final long serialVersionUID = 1L;

                @Override
                public boolean canCreateUsingDefault() {
                    return true;
                }

                @Override
                public Object createUsingDefault(DeserializationContext context) throws IOException {
                    try {
                        return Internals.allocate(type);
                    } catch (ReflectiveOperationException e) {
                        throw context.instantiationException(type, e);
                    }
                }
            };
        }
    }
}

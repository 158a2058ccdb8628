package dev.retrofuse.agent.config;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What reading one file gave: its bytes, or the reason why there are none. */
final class FileContent {
    static final int MAX_BYTES = 4 << 20;

    final byte[] bytes;
    final @Nullable String problem;

    FileContent(byte[] bytes) {
        this.bytes = bytes;
        this.problem = null;
    }

    FileContent(String problem) {
        this.bytes = new byte[0];
        this.problem = problem;
    }

    /** @param used how many of the config's bytes its other files have taken */
    static FileContent read(Path path, int used) {
        // Read to a limit, because a pipe or a device has no size to ask for.
        try (InputStream in = Files.newInputStream(path)) {
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            byte[] chunk = new byte[8192];
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                content.write(chunk, 0, length);
                if (used + content.size() > MAX_BYTES) {
                    return new FileContent("over the limit of 4 MB" + (used > 0 ? " for all the files together" : ""));
                }
            }
            return new FileContent(content.toByteArray());
        } catch (NoSuchFileException e) {
            return new FileContent("no such file (looked for " + path.toAbsolutePath() + ")");
        } catch (AccessDeniedException e) {
            return new FileContent("this user may not read it");
        } catch (IOException e) {
            return new FileContent("cannot be read: " + e.getMessage());
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileContent
                && Arrays.equals(bytes, ((FileContent) other).bytes)
                && Objects.equals(problem, ((FileContent) other).problem);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}

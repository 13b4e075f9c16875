// What the compiler calls, unasked, to make spans of constants, lists, arrays and characters.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace System.Runtime.InteropServices
{
    // A collection expression fills a List<T> through these.
    static class CollectionsMarshal
    {
        [MethodImpl(MethodImplOptions.InternalCall)] static extern T[] GetItems<T>(List<T> list);
        [MethodImpl(MethodImplOptions.InternalCall)] static extern void SetSize<T>(List<T> list, int size);

        public static Span<T> AsSpan<T>(List<T> list) => list == null ? default(Span<T>) : new Span<T>(GetItems(list), 0, list.Count);

        public static void SetCount<T>(List<T> list, int count)
        {
            if (count < list.Count)
                list.RemoveRange(count, list.Count - count);
            if (count > list.Capacity)
                list.Capacity = count;
            SetSize(list, count);
        }
    }
}

namespace Tenpin.Shim
{
    unsafe class RuntimeHelpersAdditions
    {
        [MethodImpl(MethodImplOptions.InternalCall)] static extern void* GetElements<T>(IntPtr field, out int count);

        public static ReadOnlySpan<T> CreateSpan<T>(RuntimeFieldHandle field)
        {
            void* elements = GetElements<T>(field.Value, out int count);
            return new ReadOnlySpan<T>(elements, count);
        }
    }

    ref struct SpanAdditions<T>
    {
        Span<T> self;
        public SpanAdditions(ref T element) { self = MemoryMarshal.CreateSpan(ref element, 1); }
    }

    ref struct ReadOnlySpanAdditions<T>
    {
        ReadOnlySpan<T> self;
        public ReadOnlySpanAdditions(ref T element) { self = MemoryMarshal.CreateReadOnlySpan(ref element, 1); }
    }

    // string + char
    partial class StringAdditions
    {
        public static string Concat(ReadOnlySpan<char> a, ReadOnlySpan<char> b) => a.ToString() + b.ToString();
        public static string Concat(ReadOnlySpan<char> a, ReadOnlySpan<char> b, ReadOnlySpan<char> c) => Concat(a, b) + c.ToString();
        public static string Concat(ReadOnlySpan<char> a, ReadOnlySpan<char> b, ReadOnlySpan<char> c, ReadOnlySpan<char> d) => Concat(a, b) + Concat(c, d);
    }

    // Since C# 14 an array converts to a span by itself, so LINQ on an array binds to these.
    class MemoryExtensionsAdditions
    {
        public static bool Contains<T>(ReadOnlySpan<T> span, T value) => Contains(span, value, null);

        public static bool Contains<T>(ReadOnlySpan<T> span, T value, IEqualityComparer<T> comparer)
        {
            comparer = comparer ?? EqualityComparer<T>.Default;
            for (int i = 0; i < span.Length; i++)
                if (comparer.Equals(span[i], value))
                    return true;
            return false;
        }

        public static bool SequenceEqual<T>(ReadOnlySpan<T> span, ReadOnlySpan<T> other, IEqualityComparer<T> comparer) =>
            Enumerable.SequenceEqual(span.ToArray(), other.ToArray(), comparer);
    }

    class EnumerableAdditions
    {
        public static IEnumerable<T> Reverse<T>(T[] source) => Enumerable.Reverse(source);
    }

    // The library has the rest of Unsafe, though not in public.
    unsafe class UnsafeAdditions
    {
        static ref T At<T>(void* address) => ref MemoryMarshal.GetReference(new Span<T>(address, 1));

        public static ref T AsRef<T>(ref T source) => ref source;
        public static ref T NullRef<T>() => ref MemoryMarshal.GetReference(default(Span<T>));
        public static bool IsNullRef<T>(ref T source) => MemoryMarshal.CreateSpan(ref source, 0) == default(Span<T>);
        public static void SkipInit<T>(ref T value) {}
        public static void Write<T>(void* destination, T value) => At<T>(destination) = value;
        public static void CopyBlock(void* destination, void* source, uint byteCount) => Buffer.MemoryCopy(source, destination, byteCount, byteCount);
        public static void InitBlock(void* start, byte value, uint byteCount) => new Span<byte>(start, (int)byteCount).Fill(value);
    }
}

// Which members each BindingFlags finds, and what they tell of themselves.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using static Show;

interface IShape { int Sides { get; } string Name(); event Action Moved; T Echo<T>(T value); }
enum Suit : byte { Clubs = 1, Hearts = 200 }

abstract class Base<T> : IShape {
    public T Content;
    protected static int Count;
    internal volatile int Flag;
    string secret;
    public const Suit Trump = Suit.Hearts;
    public abstract int Sides { get; }
    public virtual T Value { get; set; }
    public int Guarded { get; private set; }
    public static string Title { get; set; }
    protected int Hidden { get; set; }
    int Own { get; set; }
    public string this[int row, string column] => column + row;
    public event Action Moved;
    static event EventHandler Quiet;
    event Action Unseen;
    string IShape.Name() => "base";
    public virtual U Echo<U>(U value) => value;
    public virtual void Draw() {}
    public class Inner<V> { public enum Deep { A } }
    struct Private {}
}

class Square : Base<string> {
    public new int Content;
    public override int Sides => 4;
    public override string Value => "square";
    protected new string Hidden { get; set; }
    public new event Action Moved;
    public sealed override void Draw() {}
    public static void Options(out int a, [Optional] object f, int b = 3, string c = null,
                               Suit d = Suit.Clubs, decimal e = 1.5m, int? g = 2,
                               params long[] rest) { a = 0; }
    public static T Pick<T, U>(U from) where T : class, IShape, new() where U : struct => null;
    static Square() {}
    public Square() {}
    protected Square(int size) {}
}

[StructLayout(LayoutKind.Explicit, Pack = 2, Size = 24)]
struct Overlay { [FieldOffset(0)] public long Whole; [FieldOffset(4)] public int High; }

static class Program {
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

    static object Describe(MemberInfo m) =>
        m.MemberType + " " + m.DeclaringType?.Name + " " + m.ReflectedType?.Name + " " + m;

    static object Describe(ParameterInfo p) =>
        All(p.Position, p.Name, p.ParameterType, p.Attributes, p.HasDefaultValue, p.DefaultValue,
            p.Member.Name, p.MetadataToken);

    static object Describe(Type t) =>
        All(t.Name, t.FullName, t.Namespace, t, t.Attributes, t.BaseType, t.DeclaringType,
            t.IsGenericType, t.ContainsGenericParameters, t.IsValueType, t.IsClass, t.IsPrimitive,
            t.IsVisible, t.IsSerializable, Type.GetTypeCode(t), t.Assembly.GetName().Name,
            t.GetInterfaces().Select(i => i.ToString()).OrderBy(i => i, StringComparer.Ordinal));

    static int Guard(object o) {
        try {
            long[] numbers = {1};
            return (int)numbers[(int)o];
        } catch (InvalidCastException) {
            return 1;
        } catch (Exception e) when (e.Message != null) {
            return 2;
        } finally {
            Console.Write("");
        }
    }

    static MethodBase Current<T>() => MethodBase.GetCurrentMethod();

    static void Main() {
        Type square = typeof(Square), open = typeof(Base<>);
        foreach (var flags in new[] {
                     BindingFlags.Public | BindingFlags.Instance,
                     BindingFlags.NonPublic | BindingFlags.Instance, Any | BindingFlags.Static,
                     Any | BindingFlags.Static | BindingFlags.FlattenHierarchy,
                     Any | BindingFlags.Instance | BindingFlags.DeclaredOnly})
            foreach (var type in new[] {square, open, typeof(IShape), typeof(int[,])})
                foreach (var member in type.GetMembers(flags))
                    if (member.DeclaringType != typeof(Array))
                        It(() => Describe(member));
        MethodInfo pick = square.GetMethod("Pick");
        foreach (var type in new[] {
                     square, open, typeof(Base<int>.Inner<long>), typeof(Base<>.Inner<>),
                     typeof(Suit), typeof(Overlay[]), typeof(int[,]), typeof(int*), typeof(int?),
                     typeof(void), typeof(Overlay).MakeByRefType(), typeof(IShape),
                     open.GetGenericArguments()[0], open.GetGenericArguments()[0].MakeArrayType(),
                     open.MakeArrayType(), pick.GetGenericArguments()[0],
                     pick.GetGenericArguments()[1], typeof(List<>).GetInterface("IList`1")})
            It(() => Describe(type));
        It(() => square.GetProperties().Select(p => All(p.Name, p.CanRead, p.CanWrite,
                                                        p.GetAccessors(true), p.MetadataToken)));
        It(() => square.GetProperty("item", Any | BindingFlags.Instance | BindingFlags.IgnoreCase));
        It(() => square.GetProperty("Item").GetIndexParameters().Select(Describe));
        It(() => square.GetProperty("Sides").GetConstantValue());
        It(() => square.GetEvents().Select(e => All(e.EventHandlerType, e.AddMethod, e.RemoveMethod,
                                                    e.RaiseMethod)));
        It(() => typeof(Base<int>).GetNestedTypes(Any));
        It(() => open.GetNestedType("Inner`1").GetNestedType("Deep"));
        foreach (var parameter in square.GetMethod("Options").GetParameters())
            It(() => Describe(parameter));
        It(() => square.GetMethod("Echo").GetParameters()[0].Member.ReflectedType);
        It(() => square.BaseType.GetMethod("Echo").GetParameters()[0].Member.ReflectedType);
        It(() => pick.GetGenericArguments().Select(
               t => All(t.GenericParameterAttributes, t.GetGenericParameterConstraints(),
                        t.DeclaringMethod, t.GenericParameterPosition)));
        It(() => pick.MakeGenericMethod(square, typeof(int)));
        It(() => pick.MakeGenericMethod(typeof(string), typeof(int)));
        It(() => pick.MakeGenericMethod(square, typeof(int)).GetGenericMethodDefinition() == pick);
        It(() => square.GetMethod("Echo").MakeGenericMethod(typeof(int)).ReflectedType);
        It(() => typeof(Base<int>).GetMethod("Echo").ReturnType == open.GetMethod("Echo").ReturnType);
        It(() => All(square.IsSecurityCritical, square.IsSecuritySafeCritical, pick.IsSecurityTransparent));
        It(() => typeof(Nullable<>).MakeGenericType(typeof(string)));
        It(() => typeof(List<>).MakeGenericType(typeof(void)));
        It(() => square.GetMethod("Draw").GetBaseDefinition().DeclaringType);
        It(() => square.GetInterfaceMap(typeof(IShape)).InterfaceMethods);
        It(() => square.GetInterfaceMap(typeof(IShape)).TargetMethods.Select(Describe));
        It(() => square.GetInterfaceMap(typeof(IDisposable)));
        FieldInfo item = typeof(Base<int>).GetField("Content"), trump = open.GetField("Trump");
        It(() => FieldInfo.GetFieldFromHandle(item.FieldHandle, typeof(Base<int>).TypeHandle) == item);
        It(() => FieldInfo.GetFieldFromHandle(item.FieldHandle, typeof(string).TypeHandle));
        It(() => MethodBase.GetMethodFromHandle(pick.MethodHandle) == pick);
        It(() => All(trump.GetValue(null), trump.GetRawConstantValue(), trump.Attributes));
        It(() => item.GetRawConstantValue());
        It(() => open.GetField("Flag", Any | BindingFlags.Instance).GetRequiredCustomModifiers());
        It(() => All(item.GetOptionalCustomModifiers(), pick.ReturnParameter.GetRequiredCustomModifiers()));
        StructLayoutAttribute layout = typeof(Overlay).StructLayoutAttribute;
        It(() => All(layout.Value, layout.Pack, layout.Size, square.StructLayoutAttribute.Pack));
        It(() => All(square.TypeInitializer, Current<int>(), Current<int>().ContainsGenericParameters));
        MethodBody body = typeof(Program).GetMethod("Guard", Any | BindingFlags.Static).GetMethodBody();
        It(() => All(body.InitLocals, body.MaxStackSize, body.LocalSignatureMetadataToken,
                     body.LocalVariables, body.ExceptionHandlingClauses, body.GetILAsByteArray()));
        It(() => open.GetProperty("Sides").GetMethod.GetMethodBody());
        It(() => All(typeof(IList<object>).IsAssignableFrom(typeof(string[])),
                     typeof(int?).IsAssignableFrom(typeof(int)), square.IsSubclassOf(open),
                     typeof(IShape).IsAssignableFrom(pick.GetGenericArguments()[0]),
                     typeof(object).IsAssignableFrom(typeof(IShape)),
                     typeof(object).IsAssignableFrom(typeof(int*))));
    }
}
